package dev.embeddedbroker.registry.internal;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.UUID;

/** The ids and GUIDs of schemas. They outlive a checkpoint, because clients cache them. */
final class Ids {
  private final Map<Integer, Version> byId = new HashMap<>();
  // An import can give one schema several ids.
  private final Map<UUID, TreeSet<Integer>> byGuid = new HashMap<>();
  private int last;

  /** The version that had it last, which may be gone. */
  Optional<Version> withId(int id) {
    return Optional.ofNullable(byId.get(id));
  }

  List<Integer> ofGuid(UUID guid) {
    return List.copyOf(byGuid.getOrDefault(guid, new TreeSet<>()));
  }

  Optional<Version> withGuid(UUID guid) {
    return ofGuid(guid).stream().findFirst().flatMap(this::withId);
  }

  int last() {
    return last;
  }

  int idFor(UUID guid) {
    return withGuid(guid).map(Version::id).orElse(last + 1);
  }

  /** Confluent's hash, so that a record from production finds its schema here. */
  UUID guidFor(Schema schema) {
    MessageDigest digest = md5();
    digest.update(bytes(schema.draft.text()));
    for (Draft.Reference each : schema.draft.references()) {
      digest.update(bytes(each.name() + each.subject()));
      digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(each.version()).array());
    }
    Metadata metadata = schema.draft.metadata();
    if (metadata != null) {
      digest.update((byte) 1);
      metadata.texts().forEach(each -> digest.update(bytes(each)));
    }
    ByteBuffer hash = ByteBuffer.wrap(digest.digest());
    UUID guid = new UUID(hash.getLong(), hash.getLong());
    // The same references may have named other schemas in an earlier test.
    while (withGuid(guid).filter(holder -> !holder.schema().isSameAs(schema)).isPresent()) {
      guid = UUID.nameUUIDFromBytes(bytes(guid.toString()));
    }
    return guid;
  }

  void put(Version version) {
    remove(version.id());
    last = Math.max(last, version.id());
    byId.put(version.id(), version);
    byGuid.computeIfAbsent(version.guid(), any -> new TreeSet<>()).add(version.id());
  }

  void remove(int id) {
    Version holder = byId.remove(id);
    if (holder != null) {
      byGuid.computeIfPresent(
          holder.guid(), (any, ids) -> ids.remove(id) && ids.isEmpty() ? null : ids);
    }
  }

  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  private static MessageDigest md5() {
    try {
      return MessageDigest.getInstance("MD5");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}

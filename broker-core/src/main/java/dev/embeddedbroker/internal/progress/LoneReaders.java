package dev.embeddedbroker.internal.progress;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.shared.wait.Backlog;
import dev.embeddedbroker.internal.time.RealTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Follows the consumers that are no members of a group, as after {@code assign()}.
 *
 * <p>Such a consumer need not commit, so its fetches are the proof of its work. It asks for the
 * next records before it hands the last ones to the application. Only the fetch after that shows
 * that the application has come back for more.
 */
final class LoneReaders {
  private static final int FETCHES_AS_PROOF = 2;
  // A client backs off for up to a second before it connects again, and again before it asks.
  private static final long RETURN_MILLIS = 3000;
  // A partition is left out of fetches while the consumer holds records of it, or for good.
  private static final long LEFT_OUT_MILLIS = 6000;
  private static final long NONE = -1;

  private final Map<Peer, Reader> readers = new LinkedHashMap<>();
  private final Cluster cluster;
  private final RealTime time;
  private boolean anyHasRun;

  private static final class Reader {
    final String clientId;
    final Map<PartitionId, Place> places = new HashMap<>();
    long heardAt;
    long droppedAt = NONE;

    Reader(String clientId) {
      this.clientId = clientId;
    }
  }

  private static final class Place {
    long offset = NONE;
    long committed = NONE;
    int fetchesOwed;
    long movedAt;
    long fetchedAt;
  }

  LoneReaders(Cluster cluster, RealTime time) {
    this.cluster = cluster;
    this.time = time;
  }

  boolean anyHasRun() {
    return anyHasRun;
  }

  /** Takes all the partitions of the fetch, and the offsets of those that it spells out. */
  void fetched(Caller caller, Set<PartitionId> partitions, Map<PartitionId, Long> offsets) {
    Peer peer = caller.peer();
    Reader reader = readers.get(peer);
    if (reader == null) {
      reader = new Reader(caller.clientId());
      readers.put(peer, reader);
      peer.whenClosed(
          () -> readers.computeIfPresent(peer, (same, was) -> was.droppedAt == NONE ? null : was));
    }
    long now = time.elapsedMillis();
    reader.heardAt = now;
    for (PartitionId id : partitions) {
      Partition partition = cluster.partition(id);
      if (partition != null && !partition.topic().isInternal()) {
        anyHasRun = true;
        Place place = reader.places.computeIfAbsent(id, same -> takeOver(caller, id));
        move(place, partition, offsets.getOrDefault(id, place.offset), now);
      }
    }
    reader.places.values().removeIf(place -> now - place.fetchedAt >= LEFT_OUT_MILLIS);
  }

  void answered(Peer peer) {
    Reader reader = readers.get(peer);
    if (reader != null) {
      reader.heardAt = time.elapsedMillis();
    }
  }

  /** A reader that commits may work on another thread, so from now on its commits count too. */
  void committed(String clientId, PartitionId id, long offset) {
    for (Reader reader : readers.values()) {
      Place place = reader.places.get(id);
      if (place != null && reader.clientId.equals(clientId)) {
        place.committed = offset;
      }
    }
  }

  void forget(Predicate<Peer> chosen) {
    readers.keySet().removeIf(chosen);
  }

  void forget(Peer peer) {
    readers.remove(peer);
  }

  void dropping(Predicate<Peer> chosen) {
    readers.forEach(
        (peer, reader) -> {
          if (chosen.test(peer)) {
            reader.droppedAt = time.elapsedMillis();
          }
        });
  }

  void topicDeleted(String topic) {
    readers.values().forEach(each -> each.places.keySet().removeIf(id -> id.topic().equals(topic)));
  }

  Set<String> clientIds() {
    return readers.values().stream().map(reader -> reader.clientId).collect(Collectors.toSet());
  }

  boolean anyReads(PartitionId id) {
    return readers.values().stream().anyMatch(reader -> reader.places.containsKey(id));
  }

  /** A value that changes whenever a reader moves on. */
  Object progress() {
    return readers.values().stream()
        .flatMap(reader -> reader.places.values().stream())
        .map(place -> List.of(place.offset, place.committed))
        .toList();
  }

  List<Backlog.Unfinished> unfinished() {
    long now = time.elapsedMillis();
    readers
        .entrySet()
        .removeIf(
            each ->
                !each.getKey().isOpen()
                    && now - each.getValue().droppedAt > RETURN_MILLIS
                    && !cluster.isDegraded());
    List<Backlog.Unfinished> unfinished = new ArrayList<>();
    for (Reader reader : readers.values()) {
      Map<String, Long> polledOnByTopic = new HashMap<>();
      reader.places.forEach(
          (id, place) -> {
            Long polledOn = polledOnIfBehind(place, cluster.partition(id));
            if (polledOn != null) {
              polledOnByTopic.merge(id.topic(), polledOn, Math::min);
            }
          });
      if (!polledOnByTopic.isEmpty()) {
        unfinished.add(
            new Backlog.Unfinished(
                Backlog.Kind.READER,
                reader.clientId,
                Set.of(reader.clientId),
                polledOnByTopic.keySet(),
                polledOnByTopic.values().stream().min(Long::compare).orElseThrow(),
                now - reader.heardAt));
      }
    }
    return unfinished;
  }

  private static @Nullable Long polledOnIfBehind(Place place, @Nullable Partition partition) {
    if (partition == null || place.offset == NONE) {
      return null;
    }
    if (place.fetchesOwed > 0 || partition.log().countCommittedFrom(place.offset) > 0) {
      return 0L;
    }
    return place.committed != NONE && partition.log().countCommittedFrom(place.committed) > 0
        ? Long.valueOf(place.fetchedAt - place.movedAt)
        : null;
  }

  private static void move(Place place, Partition partition, long offset, long now) {
    if (offset != place.offset) {
      if (place.offset != NONE
          && place.offset < offset
          && partition.log().bytesBetween(place.offset, offset) > 0) {
        place.fetchesOwed = FETCHES_AS_PROOF;
      }
      place.offset = offset;
      place.movedAt = now;
    }
    place.fetchesOwed = Math.max(0, place.fetchesOwed - 1);
    place.fetchedAt = now;
  }

  /** A consumer goes on over another connection when it has lost one, or the leader has moved. */
  private Place takeOver(Caller caller, PartitionId id) {
    for (Iterator<Map.Entry<Peer, Reader>> all = readers.entrySet().iterator(); all.hasNext(); ) {
      Map.Entry<Peer, Reader> each = all.next();
      Peer peer = each.getKey();
      Reader reader = each.getValue();
      if (reader.clientId.equals(caller.clientId())
          && (!peer.isOpen() || peer.nodeId() != caller.nodeId())
          && reader.places.containsKey(id)) {
        Place place = reader.places.remove(id);
        if (!peer.isOpen() && reader.places.isEmpty()) {
          all.remove();
        }
        return place;
      }
    }
    return new Place();
  }
}

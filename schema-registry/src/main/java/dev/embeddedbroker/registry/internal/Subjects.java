package dev.embeddedbroker.registry.internal;

import dev.embeddedbroker.internal.text.Words;
import dev.embeddedbroker.registry.internal.format.ParsedSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The registry's store. Its callers hold its lock. */
final class Subjects {
  final Setting<Level> level = new Setting<>(Level.BACKWARD);
  final Setting<Boolean> normalises = new Setting<>(false);
  final Setting<Mode> mode = new Setting<>(Mode.READWRITE);

  private final Map<String, TreeMap<Integer, Version>> bySubject = new TreeMap<>();
  private final Map<Draft, Integer> ids = new HashMap<>();
  private final Map<Integer, Schema> byId = new HashMap<>();
  private final java.util.Set<Map.Entry<String, Integer>> retired = new java.util.HashSet<>();
  private int lastId;

  enum Mode {
    READWRITE,
    READONLY,
    READONLY_OVERRIDE,
    IMPORT
  }

  /** Its draft has the text that is stored. */
  record Schema(Draft draft, ParsedSchema parsed) {}

  /** A soft delete only marks it. */
  record Version(String subject, int number, int id, Schema schema, boolean deleted) {}

  Schema parse(String subject, Draft draft, boolean normalise) {
    Map<String, ParsedSchema> resolved = new LinkedHashMap<>();
    List<Draft.Reference> references = new ArrayList<>();
    for (Draft.Reference each : draft.references()) {
      Version target =
          find(each.subject(), each.version(), false)
              .filter(found -> found.schema.draft.format() == draft.format())
              .orElseThrow(
                  () ->
                      ApiError.invalidSchema(
                          "its reference \""
                              + each.name()
                              + "\" names version "
                              + each.version()
                              + " of '"
                              + each.subject()
                              + "', and there is no such "
                              + draft.format()
                              + " schema"));
      resolved.put(each.name(), target.schema.parsed);
      references.add(new Draft.Reference(each.name(), each.subject(), target.number));
    }
    try {
      ParsedSchema parsed = draft.format().parse(draft.text(), resolved);
      boolean normalised = normalise || normalises.inForce(subject);
      if (normalised) {
        references.sort(Comparator.comparing(Draft.Reference::name));
      }
      return new Schema(
          new Draft(draft.format(), normalised ? parsed.normalised() : parsed.text(), references),
          parsed);
    } catch (IllegalArgumentException e) {
      throw ApiError.invalidSchema(e.getMessage());
    }
  }

  /** An id or a number of 0 is for the registry to choose. */
  Version register(String subject, Schema schema, int id, int number) {
    if (subject.isEmpty()
        || subject.chars().anyMatch(Character::isISOControl)
        || subject.startsWith(":.")) {
      throw new ApiError(
          42208,
          "The subject '" + Words.plain(subject) + "' is not valid. This registry has no contexts");
    }
    Optional<Version> known =
        lookUp(subject, schema, false).filter(found -> id == 0 || found.id == id);
    if (known.isPresent()) {
      return known.get();
    }
    requireWritable(subject);
    boolean imports = mode.inForce(subject) == Mode.IMPORT;
    if (imports != (id > 0)) {
      throw ApiError.notPermitted(
          "Subject " + subject + " is not in " + (imports ? "read-write" : "import") + " mode");
    }
    if (byId.containsKey(id) && !byId.get(id).draft.equals(schema.draft)) {
      throw ApiError.notPermitted("Overwrite new schema with id " + id + " is not permitted.");
    }
    List<String> problems =
        imports ? List.of() : level.inForce(subject).problems(schema, versions(subject, false));
    if (!problems.isEmpty()) {
      throw new ApiError(
          409,
          "Schema being registered is incompatible with an earlier schema for subject \""
              + subject
              + "\", details: ["
              + Words.some(problems, 20)
              + ", compatibility: "
              + level.inForce(subject)
              + "]");
    }
    int next = find(subject, -1, true).map(latest -> latest.number + 1).orElse(1);
    if (number > 0 && (imports ? find(subject, number, true).isPresent() : number != next)) {
      throw ApiError.invalidSchema("version " + number + " cannot be added to '" + subject + "'");
    }
    Version version =
        new Version(
            subject,
            number > 0 ? number : next,
            imports ? id : ids.getOrDefault(schema.draft, lastId + 1),
            schema,
            false);
    lastId = Math.max(lastId, version.id);
    store(version);
    return version;
  }

  Runnable checkpoint() {
    List<Version> saved = all(true).toList();
    List<Runnable> settings =
        List.of(level.checkpoint(), normalises.checkpoint(), mode.checkpoint());
    return () -> {
      settings.forEach(Runnable::run);
      all(false).forEach(each -> retired.add(Map.entry(each.subject, each.id)));
      bySubject.clear();
      saved.forEach(this::store);
    };
  }

  List<String> formerSubjects() {
    return retired.stream().map(Map.Entry::getKey).distinct().toList();
  }

  void reuse(String subject, int id) {
    if (retired.remove(Map.entry(subject, id))) {
      withId(id).ifPresent(schema -> register(subject, schema, 0, 0));
    }
  }

  private void store(Version version) {
    ids.putIfAbsent(version.schema.draft, version.id);
    byId.put(version.id, version.schema);
    bySubject
        .computeIfAbsent(version.subject, name -> new TreeMap<>())
        .put(version.number, version);
  }

  Optional<Version> lookUp(String subject, Schema schema, boolean deleted) {
    return versions(subject, deleted).stream()
        .filter(each -> each.schema.draft.equals(schema.draft))
        .reduce((first, last) -> last);
  }

  Optional<Schema> withId(int id) {
    return Optional.ofNullable(byId.get(id));
  }

  Stream<Version> all(boolean deleted) {
    return bySubject.keySet().stream().flatMap(subject -> versions(subject, deleted).stream());
  }

  List<Version> versions(String subject, boolean deleted) {
    return bySubject.getOrDefault(subject, new TreeMap<>()).values().stream()
        .filter(each -> deleted || !each.deleted)
        .toList();
  }

  List<Version> existing(String subject, boolean deleted) {
    List<Version> versions = versions(subject, deleted);
    if (versions.isEmpty()) {
      throw ApiError.noSubject(subject);
    }
    return versions;
  }

  /** The number -1 is the latest. */
  Optional<Version> find(String subject, int number, boolean deleted) {
    return versions(subject, deleted).stream()
        .filter(each -> number == -1 || each.number == number)
        .reduce((first, last) -> last);
  }

  Version get(String subject, int number, boolean deleted) {
    existing(subject, deleted);
    return find(subject, number, deleted)
        .orElseThrow(() -> new ApiError(40402, "Version " + number + " not found."));
  }

  List<Version> referencing(Version target) {
    return all(false)
        .filter(
            each ->
                each.schema.draft.references().stream()
                    .anyMatch(
                        reference ->
                            reference.subject().equals(target.subject)
                                && reference.version() == target.number))
        .toList();
  }

  int deleteVersion(String subject, int number, boolean permanent) {
    Version version = get(subject, number, permanent || number != -1);
    if (version.deleted != permanent) {
      throw new ApiError(
          permanent ? 40407 : 40406,
          "Subject '" + subject + "' Version " + version.number + whyNotDeleted(permanent));
    }
    return delete(subject, List.of(version), permanent).get(0);
  }

  List<Integer> deleteSubject(String subject, boolean permanent) {
    List<Version> all = existing(subject, true);
    List<Version> live = versions(subject, false);
    if (live.isEmpty() != permanent) {
      throw new ApiError(
          permanent ? 40405 : 40404, "Subject '" + subject + "'" + whyNotDeleted(permanent));
    }
    return delete(subject, permanent ? all : live, permanent);
  }

  private static String whyNotDeleted(boolean permanent) {
    return permanent
        ? " was not deleted first before being permanently deleted"
        : " was soft deleted. Set permanent=true to delete permanently";
  }

  private List<Integer> delete(String subject, List<Version> chosen, boolean permanent) {
    requireWritable(subject);
    for (Version each : chosen) {
      if (!referencing(each).isEmpty()) {
        throw new ApiError(
            42206,
            "One or more references exist to version " + each.number + " of '" + subject + "'");
      }
    }
    Map<Integer, Version> versions = Objects.requireNonNull(bySubject.get(subject));
    for (Version each : chosen) {
      if (permanent) {
        versions.remove(each.number);
        if (all(true).noneMatch(other -> other.id == each.id)) {
          byId.remove(each.id);
          ids.remove(each.schema.draft, each.id);
        }
      } else {
        versions.put(each.number, new Version(subject, each.number, each.id, each.schema, true));
      }
    }
    if (versions(subject, false).isEmpty()) {
      List.of(level, normalises, mode).forEach(setting -> setting.clear(subject));
    }
    return chosen.stream().map(Version::number).toList();
  }

  void requireWritable(String subject) {
    if (mode.inForce("") == Mode.READONLY_OVERRIDE
        || mode.inForce(subject) == Mode.READONLY
        || mode.inForce(subject) == Mode.READONLY_OVERRIDE) {
      throw ApiError.notPermitted("Subject " + subject + " is in read-only mode");
    }
  }
}

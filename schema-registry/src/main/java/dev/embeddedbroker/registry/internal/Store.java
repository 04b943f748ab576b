package dev.embeddedbroker.registry.internal;

import java.util.List;
import java.util.Optional;

/** All that a registry holds. Its callers hold its lock. */
final class Store {
  final Setting<Config> config = new Setting<>(Config.DEFAULT);
  final Setting<Mode> mode = new Setting<>(Mode.READWRITE);
  final Versions versions = new Versions();
  final Ids ids = new Ids();
  final Retired retired = new Retired();

  enum Mode {
    READWRITE,
    READONLY,
    READONLY_OVERRIDE,
    IMPORT
  }

  void put(Version version) {
    versions.put(version);
    ids.put(version);
  }

  /** Its id goes too, unless another version has it. */
  void remove(Version version) {
    versions.remove(version);
    versions
        .withId(version.id(), true)
        .findAny()
        .ifPresentOrElse(ids::put, () -> ids.remove(version.id()));
  }

  Runnable checkpoint() {
    List<Version> saved = versions.all(true).toList();
    List<Runnable> settings = List.of(config.checkpoint(), mode.checkpoint());
    return () -> {
      settings.forEach(Runnable::run);
      List<Version> until = versions.all(true).toList();
      versions.clear();
      saved.forEach(this::put);
      until.stream().filter(each -> !holds(each)).forEach(retired::add);
    };
  }

  /** Whether its subject and number still stand for its schema. */
  boolean holds(Version version) {
    return versions
        .find(version.subject(), version.number(), true)
        .filter(found -> found.id() == version.id())
        .isPresent();
  }

  Optional<Version> referenced(String subject, int number, boolean deleted) {
    return versions
        .find(subject, number, deleted)
        .or(() -> retired.withSpareNumber(subject, number));
  }

  void requireWritable(String subject) {
    if (mode.inForce("") == Mode.READONLY_OVERRIDE
        || mode.inForce(subject) == Mode.READONLY
        || mode.inForce(subject) == Mode.READONLY_OVERRIDE) {
      throw ApiError.notPermitted("Subject " + subject + " is in read-only mode");
    }
  }
}

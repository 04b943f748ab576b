package dev.embeddedbroker.registry.internal;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** Versions, indexed so that no question about one has to go through all. */
final class Versions {
  static final int LATEST = -1;

  private final Map<String, NavigableMap<Integer, Version>> bySubject = new TreeMap<>();
  private final Map<Key, Set<Version>> indexed = new HashMap<>();

  private sealed interface Key {}

  private record WithId(int id) implements Key {}

  private record Like(String subject, UUID likeness) implements Key {}

  private record Referencing(String subject, int number, int id) implements Key {
    Referencing(Version target) {
      this(target.subject(), target.number(), target.id());
    }
  }

  void put(Version version) {
    find(version.subject(), version.number(), true).ifPresent(this::remove);
    bySubject
        .computeIfAbsent(version.subject(), any -> new TreeMap<>())
        .put(version.number(), version);
    keys(version).forEach(key -> indexed.computeIfAbsent(key, any -> new HashSet<>()).add(version));
  }

  void remove(Version version) {
    bySubject.computeIfPresent(
        version.subject(),
        (any, all) -> all.remove(version.number(), version) && all.isEmpty() ? null : all);
    keys(version)
        .forEach(
            key ->
                indexed.computeIfPresent(
                    key, (any, all) -> all.remove(version) && all.isEmpty() ? null : all));
  }

  void clear() {
    bySubject.clear();
    indexed.clear();
  }

  Stream<String> subjects() {
    return bySubject.keySet().stream();
  }

  Stream<Version> all(boolean deleted) {
    return subjects().flatMap(subject -> of(subject, deleted));
  }

  Stream<Version> of(String subject, boolean deleted) {
    return numbered(subject).values().stream().filter(each -> deleted || !each.deleted());
  }

  Stream<Version> latestFirst(String subject, boolean deleted) {
    return numbered(subject).descendingMap().values().stream()
        .filter(each -> deleted || !each.deleted());
  }

  Optional<Version> find(String subject, int number, boolean deleted) {
    return number == LATEST
        ? latestFirst(subject, deleted).findFirst()
        : Optional.ofNullable(numbered(subject).get(number))
            .filter(each -> deleted || !each.deleted());
  }

  Version get(String subject, int number, boolean deleted) {
    return find(subject, number, deleted)
        .orElseThrow(() -> orNoSubject(subject, deleted, ApiError.noVersion(number)));
  }

  ApiError orNoSubject(String subject, boolean deleted, ApiError error) {
    return find(subject, LATEST, deleted).isPresent() ? error : ApiError.noSubject(subject);
  }

  /** One with the very same text comes before a later one that is like it. */
  Optional<Version> foundBy(String subject, Schema sent, boolean deleted) {
    return under(new Like(subject, sent.likeness), deleted)
        .filter(each -> each.isFoundBy(sent))
        .max(
            Comparator.comparing((Version each) -> each.schema().isSameAs(sent))
                .thenComparing(Version::number));
  }

  List<Version> like(Version version) {
    return under(new Like(version.subject(), version.schema().likeness), true).toList();
  }

  Stream<Version> withId(int id, boolean deleted) {
    return under(new WithId(id), deleted);
  }

  Stream<Version> referencing(Version target, boolean deleted) {
    return under(new Referencing(target), deleted);
  }

  private Stream<Version> under(Key key, boolean deleted) {
    return indexed.getOrDefault(key, Set.of()).stream().filter(each -> deleted || !each.deleted());
  }

  private NavigableMap<Integer, Version> numbered(String subject) {
    return bySubject.getOrDefault(subject, Collections.emptyNavigableMap());
  }

  private static Stream<Key> keys(Version version) {
    return Stream.concat(
        Stream.of(new WithId(version.id()), new Like(version.subject(), version.schema().likeness)),
        version.schema().targets.stream().map(Referencing::new));
  }
}

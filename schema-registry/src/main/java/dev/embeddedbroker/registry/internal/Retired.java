package dev.embeddedbroker.registry.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The versions that checkpoints have taken away, for the clients that outlive a test. Such a client
 * caches a schema by its id, and a reference by its subject and number. A later test may give that
 * number to another schema, so the reference is then served under a spare number, which never
 * changes its meaning.
 */
final class Retired {
  private static final int FIRST_SPARE = 2_000_000_000;

  private final Map<String, Map<Integer, Version>> bySubjectAndId = new HashMap<>();
  private final Map<Map.Entry<String, Integer>, Set<Integer>> idsByPlace = new HashMap<>();
  private final Map<Map.Entry<String, Integer>, Integer> spareNumbers = new HashMap<>();
  private final List<Version> spares = new ArrayList<>();

  void add(Version version) {
    bySubjectAndId
        .computeIfAbsent(version.subject(), any -> new HashMap<>())
        .put(version.id(), version);
    idsByPlace.computeIfAbsent(place(version), any -> new HashSet<>()).add(version.id());
  }

  List<String> subjects() {
    return List.copyOf(bySubjectAndId.keySet());
  }

  /** Gives it once, until it is retired again. */
  Optional<Version> take(String subject, int id) {
    return Optional.ofNullable(bySubjectAndId.get(subject)).map(byId -> byId.remove(id));
  }

  Optional<Version> foundBy(String subject, Schema sent) {
    return bySubjectAndId.getOrDefault(subject, Map.of()).values().stream()
        .filter(each -> each.isFoundBy(sent))
        .findFirst();
  }

  boolean hadAnotherInPlaceOf(Version version) {
    return idsByPlace.getOrDefault(place(version), Set.of()).stream()
        .anyMatch(id -> id != version.id());
  }

  int spareNumber(Version version) {
    return spareNumbers.computeIfAbsent(
        Map.entry(version.subject(), version.id()),
        any -> {
          spares.add(version);
          return FIRST_SPARE + spares.size() - 1;
        });
  }

  Optional<Version> withSpareNumber(String subject, int number) {
    return number >= FIRST_SPARE && number - FIRST_SPARE < spares.size()
        ? Optional.of(spares.get(number - FIRST_SPARE))
            .filter(each -> each.subject().equals(subject))
        : Optional.empty();
  }

  private static Map.Entry<String, Integer> place(Version version) {
    return Map.entry(version.subject(), version.number());
  }
}

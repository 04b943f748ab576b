package dev.embeddedbroker.search.internal.strategy;

import dev.embeddedbroker.search.internal.schedule.Schedule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;

/** Schedules of several sorts, drawn at random so that one of each comes before a second of any. */
final class Pool {
  private final Random random;
  private final Map<Object, List<Schedule>> bySort = new LinkedHashMap<>();
  private final List<List<Schedule>> leftInThisRound = new ArrayList<>();

  Pool(Random random) {
    this.random = random;
  }

  void add(Object sort, Schedule schedule) {
    bySort.computeIfAbsent(sort, key -> new ArrayList<>()).add(schedule);
  }

  /** Drops those that it draws and that are not wanted. */
  Optional<Schedule> take(Predicate<Schedule> wanted) {
    while (!bySort.isEmpty()) {
      if (leftInThisRound.isEmpty()) {
        leftInThisRound.addAll(bySort.values());
      }
      List<Schedule> sort = removeAny(leftInThisRound);
      Optional<Schedule> found = Optional.empty();
      while (found.isEmpty() && !sort.isEmpty()) {
        found = Optional.of(removeAny(sort)).filter(wanted);
      }
      bySort.values().removeIf(List::isEmpty);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  private <T> T removeAny(List<T> items) {
    return items.remove(random.nextInt(items.size()));
  }
}

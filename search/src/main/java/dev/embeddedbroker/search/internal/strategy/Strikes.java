package dev.embeddedbroker.search.internal.strategy;

import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.Strike;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Picks from lists of strikes. */
final class Strikes {
  private Strikes() {}

  /** Those at the first step of their series. */
  static List<Strike> firstsOf(List<Strike> strikes) {
    return strikes.stream().filter(each -> each.step().ordinal() == 1).toList();
  }

  /** Removes strikes until one of them makes a wanted schedule, after the faults that are given. */
  static Optional<Schedule> take(
      Deque<Strike> strikes, Schedule before, Predicate<Schedule> wanted) {
    while (!strikes.isEmpty()) {
      Schedule schedule = before.then(strikes.remove());
      if (wanted.test(schedule)) {
        return Optional.of(schedule);
      }
    }
    return Optional.empty();
  }
}

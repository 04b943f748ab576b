package dev.embeddedbroker.kit.internal.search;

import dev.embeddedbroker.internal.schedule.Schedule;
import dev.embeddedbroker.internal.schedule.Strike;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How far a search goes.
 *
 * @param time after which no further fault is tried; the replays of a failure come on top
 * @param replay the one schedule to run in place of a search, or the clean one
 */
public record Budget(int runs, Duration time, Set<Strike.Type> excluded, Schedule replay) {
  public static final int RUNS = 200;
  public static final int SECONDS = 40;

  public static Budget of(int runs, int seconds, List<String> without, String replay) {
    if (runs < 1 || seconds < 1) {
      throw new IllegalArgumentException(
          "A search needs at least 1 run and 1 second, not " + runs + " and " + seconds);
    }
    return new Budget(
        runs,
        Duration.ofSeconds(seconds),
        without.stream().map(Schedule::parseType).collect(Collectors.toSet()),
        replay.isBlank() ? Schedule.CLEAN : Schedule.parse(replay));
  }
}

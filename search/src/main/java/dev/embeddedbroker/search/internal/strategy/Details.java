package dev.embeddedbroker.search.internal.strategy;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.search.internal.schedule.FaultType;
import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.trace.Surroundings;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The errors, lengths and hooks that a search gives to each type of fault.
 *
 * @param mayLoseItsPlace whether the application may be evicted from its group
 * @param mayStop whether it may give up, since it can be started again and repeat its work
 */
record Details(
    Surroundings surroundings, boolean skipsTime, boolean mayLoseItsPlace, boolean mayStop) {
  private static final int SHORT_SECONDS = 2;
  // Longer than a consumer's automatic commit takes to come.
  private static final int PAST_A_COMMIT_SECONDS = 6;
  private static final int BLOCKING_CALL_MILLIS = 60_000;
  // The defaults of the time-outs that no request tells: of a blocking call, and of a delivery.
  private static final List<Integer> UNTOLD_TIMEOUTS_MILLIS =
      List.of(BLOCKING_CALL_MILLIS, 120_000);
  // A client at its defaults retries for longer than this, so its caller notices nothing.
  private static final int RETRIED_SECONDS = 31;
  // A client that gives up this soon has been tuned, and it costs little to outlast it.
  private static final int TUNED_TIMEOUT_MILLIS = 5000;

  // The first hooks after a step are in the code that handles it, and later ones in what that sets
  // off.
  private static final List<String> SLOW_HOOKS = List.of("1", "2", "4", "8", "16", "32", "64");

  List<String> of(FaultType type, TracedStep seen, boolean after) {
    if (type == FaultType.ERROR) {
      return RetriableErrors.at(seen, after).stream().map(ErrorCode::name).toList();
    }
    if (type == FaultType.SLOW_THREAD) {
      return SLOW_HOOKS;
    }
    if (type == FaultType.UNAVAILABLE) {
      return List.of(String.valueOf(BLOCKING_CALL_MILLIS / 1000 + 1));
    }
    if (type == FaultType.CUT_OFF) {
      return UNTOLD_TIMEOUTS_MILLIS.stream()
          .map(millis -> String.valueOf(millis / 1000 + 1))
          .toList();
    }
    return type.hasLength() ? lengths(type).stream().map(String::valueOf).toList() : List.of("");
  }

  /** A short one, and those that end just before and just after each time-out. */
  private SortedSet<Integer> lengths(FaultType type) {
    SortedSet<Integer> lengths = new TreeSet<>();
    if (type == FaultType.OUTAGE || !skipsTime) {
      lengths.add(SHORT_SECONDS);
    }
    for (int timeout : surroundings.timeoutsMillis()) {
      if (timeout <= TUNED_TIMEOUT_MILLIS && type == FaultType.OUTAGE) {
        lengths.add(2 * timeout / 1000 + SHORT_SECONDS);
      }
    }
    if (!skipsTime) {
      return lengths;
    }
    lengths.add(PAST_A_COMMIT_SECONDS);
    if (type == FaultType.SLOW_REBALANCE || type == FaultType.REGISTRY_OUTAGE) {
      lengths.add(RETRIED_SECONDS);
    } else {
      Stream.concat(surroundings.timeoutsMillis().stream(), UNTOLD_TIMEOUTS_MILLIS.stream())
          .map(millis -> millis / 1000)
          .flatMap(seconds -> Stream.of(seconds - 1, seconds + 1))
          .filter(seconds -> seconds > 0 && seconds <= Schedule.LONGEST_SECONDS)
          .forEach(lengths::add);
    }
    return mayStop ? lengths : lengths.headSet(longestThatIsRetried() + 1);
  }

  private int longestThatIsRetried() {
    return mayLoseItsPlace ? longestThatNoClientNotices() : PAST_A_COMMIT_SECONDS;
  }

  int longestThatNoClientNotices() {
    return surroundings.timeoutsMillis().stream().allMatch(each -> each >= 30_000)
        ? RETRIED_SECONDS
        : PAST_A_COMMIT_SECONDS;
  }
}

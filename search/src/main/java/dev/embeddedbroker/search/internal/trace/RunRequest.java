package dev.embeddedbroker.search.internal.trace;

import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.Step;
import java.io.Serializable;
import java.util.List;

/**
 * One run of the test that a search asks for.
 *
 * @param number from 1, and never used twice in a search
 * @param purpose such as "replay"; empty for the first try of a schedule
 * @param instances how many instances of each application run at once
 * @param instancesOnly whether the test is known to start its application with {@code
 *     broker.application}, so that all other clients are its own
 * @param detailed whether the trace is to list records and stacks
 * @param order the order of steps to hold where that is possible; empty for none
 */
public record RunRequest(
    int number,
    String purpose,
    Schedule schedule,
    int instances,
    boolean instancesOnly,
    boolean detailed,
    List<Step> order,
    Patience patience)
    implements Serializable {
  /** The purpose of a run in which no time is to be skipped. */
  public static final String IN_REAL_TIME = "in real time";

  public boolean keepsRealTime() {
    return purpose.equals(IN_REAL_TIME);
  }

  /** What a log or a report calls it. */
  public String name() {
    return (purpose.isEmpty() ? "" : purpose + ": ") + schedule;
  }
}

package dev.embeddedbroker.search.internal.verdict;

import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.trace.Patience;
import java.util.List;

/**
 * A run that one part of a search wants made.
 *
 * @param order the order of steps to hold; empty for none
 */
record Task(
    String purpose, Schedule schedule, boolean detailed, List<Step> order, Patience.Watch watch) {
  static final Task NO_FAULT = new Task("", Schedule.NO_FAULT, true, List.of());

  Task(String purpose, Schedule schedule, boolean detailed, List<Step> order) {
    this(purpose, schedule, detailed, order, Patience.Watch.IF_IT_FAILS);
  }
}

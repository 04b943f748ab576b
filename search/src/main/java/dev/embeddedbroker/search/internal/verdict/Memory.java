package dev.embeddedbroker.search.internal.verdict;

import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.Step;
import java.util.List;
import java.util.Set;

/**
 * What earlier searches of a test have left.
 *
 * @param failing the schedule that failed last, or none
 * @param order the order of the steps when it did
 * @param tried the schedules that have passed
 */
public record Memory(Schedule failing, List<Step> order, Set<Schedule> tried) {
  public static final Memory NONE = new Memory(Schedule.NO_FAULT, List.of(), Set.of());
}

package dev.embeddedbroker.compat.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.search.internal.executor.Run;
import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.trace.Failure;
import dev.embeddedbroker.search.internal.trace.Patience;
import dev.embeddedbroker.search.internal.trace.RunRequest;
import dev.embeddedbroker.search.internal.trace.RunResult;
import dev.embeddedbroker.search.internal.verdict.Course;
import dev.embeddedbroker.search.internal.verdict.Memory;
import dev.embeddedbroker.search.internal.verdict.Settings;
import dev.embeddedbroker.search.internal.verdict.Verdict;
import java.util.List;
import java.util.Optional;

/** Makes single runs and small searches in this JVM, with no test framework. */
final class DirectRuns {
  private DirectRuns() {}

  /** The code of a test. */
  interface Body {
    void run(Broker broker) throws Exception;
  }

  static RunResult with(String schedule, Body test) {
    return make(request(schedule, 1, List.of()), test);
  }

  static RunRequest request(String schedule, int instances, List<Step> order) {
    Schedule faults = schedule.isEmpty() ? Schedule.NO_FAULT : Schedule.parse(schedule);
    return new RunRequest(1, "", faults, instances, false, true, order, Patience.NONE);
  }

  static RunResult make(RunRequest request, Body test) {
    return make(request, Broker.builder(), test);
  }

  static RunResult make(RunRequest request, Broker.Builder builder, Body test) {
    try (Broker broker = builder.topic("orders", 2).topic("invoices", 1).start()) {
      Run run = new Run(request, broker);
      try {
        test.run(broker);
        return run.end(Optional.empty());
      } catch (Exception | AssertionError failed) {
        return run.end(Optional.of(Failure.of(failed)));
      }
    }
  }

  /** Searches, or replays a schedule, until that many runs with faults have been made. */
  static Verdict verdict(String replay, int runs, Body test) {
    Settings settings = Settings.declared(runs, Settings.NOT_SET, List.of(), replay, 1);
    Course course = new Course(settings, Memory.NONE, 1, (schedule, count) -> "REPLAY " + schedule);
    for (var next = course.next(0); next.isPresent(); next = course.next(0)) {
      course.finished(make(next.get(), test));
    }
    return course.verdict().orElseThrow();
  }

  static RunResult passes(RunResult result) {
    if (result.failure() != null) {
      throw new AssertionError(result.ending() + " " + result.remark(), result.failure().thrown());
    }
    assertThat(result.ending()).isEqualTo(RunResult.Ending.PASSED);
    assertThat(result.struck()).isEqualTo(result.request().schedule());
    return result;
  }
}

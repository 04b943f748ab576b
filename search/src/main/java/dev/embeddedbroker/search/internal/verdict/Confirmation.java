package dev.embeddedbroker.search.internal.verdict;

import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.strategy.Names;
import dev.embeddedbroker.search.internal.trace.Patience;
import dev.embeddedbroker.search.internal.trace.RunRequest;
import dev.embeddedbroker.search.internal.trace.RunResult;
import dev.embeddedbroker.search.internal.trace.Surroundings;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a failure is a fault's doing. It shrinks the schedule, and then compares how
 * often the same failure comes with it and with no fault. It makes one run at a time.
 */
final class Confirmation {
  private static final int MOST_RUNS = 100;
  private static final int TRIES_IN_REAL_TIME = 2;
  private static final int MOST_RUNS_IF_FLAKY = 12;
  private static final int LEAST_REPLAYS = 4;
  private static final int MOST_FREE_CONTROLS = 19;

  private final String origin;
  private final Names names;
  private RunResult failed;
  private Schedule schedule;
  private int leftOut;
  private boolean shrinking;
  private int replays;
  private int failedReplays;
  private int controls;
  private int failedControls;
  private int passesInRealTime;
  private boolean confirmedInRealTime;
  private long replayMillis;
  private long controlMillis;
  private @Nullable RunResult failedControl;

  Confirmation(RunResult failed, Names names) {
    this.failed = failed;
    this.names = names;
    this.origin = failed.requireFailure().origin();
    this.schedule = failed.struck();
    this.shrinking = schedule.size() > 1;
  }

  Schedule schedule() {
    return schedule;
  }

  /** The latest run that failed in this way with the schedule. */
  RunResult failed() {
    return failed;
  }

  /** A run with no fault that failed in any way. */
  Optional<RunResult> failedControl() {
    return Optional.ofNullable(failedControl);
  }

  Rates rates() {
    return new Rates(failedReplays, replays, failedControls, controls);
  }

  /** Whether it has been replayed enough to see that most replays pass. */
  boolean isRare() {
    return Math.min(replays, controls) >= LEAST_REPLAYS
        && 2 * failedReplays <= replays
        && failedControl == null
        && !rates().blameTheFault();
  }

  /** The order of the failing run's steps, by names that hold in every run. */
  List<Step> order() {
    return failed.trace().order().stream()
        .map(step -> new Step(step.kind(), names.lasting(step.kind(), step.name()), step.ordinal()))
        .toList();
  }

  /**
   * Nothing once it knows as much as it will.
   *
   * @param overdue whether time is up, so that only a failure that keeps coming is followed
   */
  Optional<Task> next(boolean overdue) {
    if (shrinking) {
      return Optional.of(new Task("shrink", schedule.without(leftOut), false, List.of()));
    }
    int most = failedControl == null ? MOST_RUNS : MOST_RUNS_IF_FLAKY;
    boolean keepsComing = 2 * failedReplays > replays && failedControl == null;
    if (rates().blameTheFault()) {
      return needsRealTime()
          ? Optional.of(new Task(RunRequest.IN_REAL_TIME, schedule, false, order()))
          : Optional.empty();
    }
    if ((replays >= most && controls >= most)
        || (overdue && !keepsComing && Math.min(replays, controls) >= LEAST_REPLAYS)
        || (controls >= LEAST_REPLAYS && failedControls == controls)) {
      return Optional.empty();
    }
    // A failure may cost a whole time-out, and then cheap controls do most of the proving.
    boolean control =
        replays >= most
            || (controls < most
                && (controls < replays
                    || (controlMillis < replayMillis && controls < MOST_FREE_CONTROLS)));
    // Holding the order may itself hide a race, so every other replay runs free.
    return Optional.of(
        control
            ? new Task("control", Schedule.NO_FAULT, false, List.of())
            : new Task(
                "replay",
                schedule,
                true,
                replays % 2 == 0 ? List.of() : order(),
                replays == 0 ? Patience.Watch.BEFORE_A_CLOSE : Patience.Watch.NEVER));
  }

  void observe(RunResult result) {
    boolean same = result.failed() && result.requireFailure().origin().equals(origin);
    if (shrinking) {
      shrink(result, same && !result.struck().isEmpty());
    } else if (result.request().keepsRealTime()) {
      // Only a pass speaks against the finding.
      boolean passed = result.ending() == RunResult.Ending.PASSED && result.allStruck();
      passesInRealTime += passed ? 1 : 0;
      confirmedInRealTime = !passed;
    } else if (result.request().schedule().isEmpty()) {
      controls++;
      controlMillis += result.realMillis();
      failedControls += same ? 1 : 0;
      failedControl = result.failed() ? result : failedControl;
    } else {
      replays++;
      replayMillis += result.realMillis();
      if (same && result.allStruck()) {
        failedReplays++;
        failed = result;
      }
    }
  }

  /** Whether the failure comes only while this JVM's clock runs ahead of another process's. */
  boolean isOnlyInSkippedTime() {
    return passesInRealTime >= TRIES_IN_REAL_TIME;
  }

  // A failure that does not come every time could pass in real time by chance.
  private boolean needsRealTime() {
    Surroundings surroundings = failed.trace().surroundings();
    return surroundings.skipsTime()
        && surroundings.usesAnotherProcess()
        && failedReplays == replays
        && !confirmedInRealTime
        && !isOnlyInSkippedTime();
  }

  private void shrink(RunResult result, boolean stillFails) {
    if (stillFails) {
      failed = result;
      schedule = result.struck();
    } else {
      leftOut++;
    }
    shrinking = schedule.size() > 1 && leftOut < schedule.size();
  }
}

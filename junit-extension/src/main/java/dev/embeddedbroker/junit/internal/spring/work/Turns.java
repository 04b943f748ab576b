package dev.embeddedbroker.junit.internal.spring.work;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.config.ScheduledTask;
import org.springframework.scheduling.config.TaskExecutionOutcome;
import org.springframework.test.util.ReflectionTestUtils;

/** The turns of one {@code @Scheduled} method, as Spring records them. */
final class Turns {
  private final ScheduledTask task;
  private final Duration horizon;
  private final Instant firstTest;
  private Instant latestBegan = Instant.MIN;
  private Instant latestWholeBegan = Instant.MIN;
  private @Nullable Instant firstEnded;

  Turns(ScheduledTask task, Duration horizon, Instant firstTest) {
    this.task = task;
    this.horizon = horizon;
    this.firstTest = firstTest;
  }

  /** Whether it has yet to end a turn that began after this moment, and will do so soon. */
  boolean owesOneAfter(Instant moment) {
    // Before the outcome, so that a turn which begins meanwhile shows in one of the two.
    boolean dueSoon = isDueSoon();
    TaskExecutionOutcome outcome = task.getTask().getLastExecutionOutcome();
    Instant began = outcome.executionTime();
    boolean running = outcome.status() == TaskExecutionOutcome.Status.STARTED;
    if (began != null) {
      if (!running) {
        latestWholeBegan = began;
      } else if (began.isAfter(latestBegan)) {
        latestWholeBegan = latestBegan;
      }
      latestBegan = began;
    }
    if (latestWholeBegan.isAfter(moment)) {
      firstEnded = firstEnded == null ? Instant.now() : firstEnded;
      return false;
    }
    return running ? !isEndless() : dueSoon;
  }

  /** When its first turn that counted was seen to have ended. */
  Instant firstEnded() {
    return firstEnded == null ? Instant.MIN : firstEnded;
  }

  String unfinished() {
    return "The scheduled task " + task + " has not had a whole turn since the last other work.";
  }

  private boolean isEndless() {
    return latestBegan.isBefore(firstTest) && latestBegan.plus(horizon).isBefore(Instant.now());
  }

  // nextExecution() does not tell a task that is overdue from one that is over.
  private boolean isDueSoon() {
    return ReflectionTestUtils.getField(task, "future") instanceof ScheduledFuture<?> next
        && !next.isDone()
        && next.getDelay(TimeUnit.NANOSECONDS) <= horizon.toNanos();
  }
}

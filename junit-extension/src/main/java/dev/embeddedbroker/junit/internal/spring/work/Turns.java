package dev.embeddedbroker.junit.internal.spring.work;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.config.ScheduledTask;
import org.springframework.scheduling.config.TaskExecutionOutcome;
import org.springframework.test.util.ReflectionTestUtils;

/** The turns of one {@code @Scheduled} method, as Spring records them. */
final class Turns {
  private final ScheduledTask task;
  private final Duration horizon;
  private final Instant firstTest;

  /** When each whole turn began, and when it was seen to have ended. */
  private final NavigableMap<Instant, Instant> whole = new TreeMap<>();

  private Instant latestBegan = Instant.MIN;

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
        whole.putIfAbsent(began, Instant.now());
      } else if (began.isAfter(latestBegan)) {
        whole.putIfAbsent(latestBegan, began);
      }
      latestBegan = began;
    }
    return endOfOneAfter(moment).isEmpty() && (running ? !isEndless() : dueSoon);
  }

  /** The end of the first whole turn that was seen to begin after this moment. */
  Optional<Instant> endOfOneAfter(Instant moment) {
    return Optional.ofNullable(whole.higherEntry(moment)).map(Map.Entry::getValue);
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

package dev.embeddedbroker.junit.internal.spring.work;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.embeddedbroker.internal.shared.text.Words;
import java.time.Duration;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** A scheduler, with whatever the application has put into it. */
record Timer(String name, ScheduledThreadPoolExecutor executor, Pool running) {
  /** Follows the tasks that are running or due soon, until each has had its turn. */
  final class Watch {
    private final Duration horizon;
    private final long began = System.nanoTime();
    private final long completed = executor.getCompletedTaskCount();
    private final Map<ScheduledFuture<?>, Long> dueBy = new IdentityHashMap<>();
    private final Set<Future<?>> runOnce = new HashSet<>();
    private boolean sawEveryTask;

    Watch(Duration horizon) {
      this.horizon = horizon;
    }

    Optional<String> unfinished() {
      if (!sawEveryTask) {
        // A task moves from the queue to a thread, and a periodic one back again.
        noteQueued();
        sawEveryTask = hasEndedItsTurns();
        noteQueued();
      }
      // It gets its next time once its turn has ended.
      dueBy
          .entrySet()
          .removeIf(
              due ->
                  due.getKey().isDone()
                      || System.nanoTime() + due.getKey().getDelay(NANOSECONDS) - due.getValue()
                          > 0);
      runOnce.removeIf(Future::isDone);
      if (executor.isShutdown() || (sawEveryTask && dueBy.isEmpty() && runOnce.isEmpty())) {
        return Optional.empty();
      }
      return Optional.of(
          "The scheduler "
              + name
              + " has "
              + Words.count(Math.max(1, dueBy.size() + runOnce.size()), "task")
              + " running or due within "
              + Words.duration(horizon)
              + ".");
    }

    private void noteQueued() {
      for (Runnable queued : executor.getQueue()) {
        if (queued instanceof RunnableScheduledFuture<?> task
            && task.getDelay(NANOSECONDS) <= horizon.toNanos()) {
          if (task.isPeriodic()) {
            dueBy.putIfAbsent(task, task.getDelay(NANOSECONDS) + System.nanoTime());
          } else {
            runOnce.add(task);
          }
        }
      }
    }

    // A poller may leave no gap between its turns.
    private boolean hasEndedItsTurns() {
      return running.count() == 0
          || (executor.getCompletedTaskCount() > completed
              && (executor.getPoolSize() == 1 || System.nanoTime() - began > horizon.toNanos()));
    }
  }
}

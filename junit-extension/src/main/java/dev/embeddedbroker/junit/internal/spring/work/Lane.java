package dev.embeddedbroker.junit.internal.spring.work;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;

/**
 * One of the JDK's executors with a single thread, which tell nothing of their tasks. They keep
 * order, so an empty task ends after all that came before it.
 */
final class Lane {
  private final String name;
  private final ExecutorService executor;
  private Future<?> behindEndlessTask = CompletableFuture.completedFuture(true);

  Lane(String name, ExecutorService executor) {
    this.name = name;
    this.executor = executor;
  }

  static boolean is(Object executor) {
    return executor
        .getClass()
        .getName()
        .matches("java\\.util\\.concurrent\\.Executors\\$.*Delegated.*");
  }

  /** Its tasks so far are finished when the result is. */
  Future<?> mark() {
    if (behindEndlessTask.isDone()) {
      try {
        return executor.submit(() -> {});
      } catch (RejectedExecutionException shutDown) {
        // It takes no more work.
      }
    }
    return CompletableFuture.completedFuture(true);
  }

  boolean hasPassed(Future<?> mark) {
    return mark.isDone() || executor.isTerminated();
  }

  /** Takes what holds this mark up for a loop that lasts as long as the application. */
  void excuseUntil(Future<?> mark) {
    behindEndlessTask = mark;
  }

  String unfinished() {
    return "The executor " + name + " has unfinished tasks.";
  }
}

package dev.embeddedbroker.internal.shared.wait;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.TimeUnit;

/** The pools that all code in a JVM shares, as they are at one moment. */
final class SharedPools {
  // The names of their threads, less the number.
  private static final Set<String> OF_REACTOR =
      Set.of("boundedElastic-", "elastic-", "parallel-", "single-");
  private static final Set<String> OF_OTHERS =
      Set.of(
          "ForkJoinPool.commonPool-worker-",
          // CompletableFuture starts a thread for each task if the common pool has only one.
          "Thread-",
          "RxComputationThreadPool-",
          "RxCachedThreadScheduler-",
          "RxSingleScheduler-",
          "RxNewThreadScheduler-",
          "DefaultDispatcher-worker-",
          "scala-execution-context-global-");
  private static final Set<String> DELAYERS =
      Set.of("CompletableFutureDelayScheduler", "ForkJoinPool.commonPool-delayScheduler");

  private final List<Thread> all = ClientThreads.all();

  static boolean has(Thread thread) {
    return OF_REACTOR.contains(stem(thread)) || OF_OTHERS.contains(stem(thread));
  }

  /** Lets the caller's pool start another thread, for the tasks that would queue behind it. */
  static void block(Runnable pause) {
    if (ForkJoinTask.getPool() == null
        || ForkJoinTask.getPool() != ForkJoinPool.commonPool()
        || !ForkJoinPool.commonPool().hasQueuedSubmissions()) {
      pause.run();
      return;
    }
    try {
      ForkJoinPool.managedBlock(
          new ForkJoinPool.ManagedBlocker() {
            @Override
            public boolean block() {
              pause.run();
              return true;
            }

            @Override
            public boolean isReleasable() {
              return false;
            }
          });
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("Interrupted while waiting for the common pool", e);
    }
  }

  /** It loads next to no code, which a JVM with no such pool would pay for at its first record. */
  boolean anyIsInUse() {
    for (Thread thread : all) {
      if (has(thread) || DELAYERS.contains(thread.getName())) {
        return true;
      }
    }
    return false;
  }

  /** But for the caller. */
  List<Thread> threads() {
    return all.stream().filter(each -> each != Thread.currentThread() && has(each)).toList();
  }

  /** The tasks that wait for a thread of the common pool or of Reactor. */
  long queued() {
    // The count of a queue that is being added to can be negative.
    return Math.max(0, ForkJoinPool.commonPool().getQueuedSubmissionCount())
        + dueInReactorWithin(0);
  }

  /** Leaves periodic tasks out. */
  long dueInReactorWithin(long nanos) {
    return all.stream().filter(thread -> OF_REACTOR.contains(stem(thread))).findFirst().stream()
        .flatMap(ReactorInsides::tasks)
        .filter(task -> !task.isPeriodic() && !task.isDone())
        .filter(task -> task.getDelay(TimeUnit.NANOSECONDS) <= nanos)
        .count();
  }

  /**
   * Whether {@code CompletableFuture} has a delay or a time-out. It does not tell of what length.
   */
  boolean jdkHasTimer() {
    return all.stream()
        .anyMatch(
            thread ->
                DELAYERS.contains(thread.getName()) && thread.getState() != Thread.State.WAITING);
  }

  // When assertions are on, Kotlin adds " @" and the name of the coroutine that runs.
  private static String stem(Thread thread) {
    String name = thread.getName();
    int end = name.contains(" @") ? name.indexOf(" @") : name.length();
    while (end > 0 && Character.isDigit(name.charAt(end - 1))) {
      end--;
    }
    return name.substring(0, end);
  }
}

package dev.embeddedbroker.internal.shared.wait;

import java.time.Duration;
import java.util.List;

/**
 * Flink polls on one thread and works on others, and commits only if it takes checkpoints. So its
 * requests show nothing of its work.
 */
final class FlinkTasks {
  // Between two tasks a record waits for a buffer, which is flushed every 100 ms.
  private static final Duration BETWEEN_TASKS = Duration.ofMillis(500);

  private long busyAt;
  private Object progress = "";

  synchronized List<String> unfinished(Backlog backlog) {
    if (backlog.readers().stream()
        .flatMap(clientId -> PollingThreads.of(clientId).stream())
        .noneMatch(poller -> poller.getName().startsWith("Source Data Fetcher"))) {
      return List.of();
    }
    if (!progress.equals(backlog.progress()) || ClientThreads.anyInFlinkOperator()) {
      progress = backlog.progress();
      busyAt = System.nanoTime();
    }
    return System.nanoTime() - busyAt < BETWEEN_TASKS.toNanos()
        ? List.of("A task of Flink is at work on a record.")
        : List.of();
  }
}

package dev.embeddedbroker.kit.internal.remote;

import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.time.Deadline;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Real Kafka tells nobody of a change, so a wait on it asks again and again. */
public final class Polling {
  private static final long FIRST_PAUSE_MILLIS = 5;
  private static final long LONGEST_PAUSE_MILLIS = 100;

  private Polling() {}

  /** Tries at least once, and once more when the time is up. */
  static <T> T await(Duration timeout, Supplier<Optional<T>> attempt, Supplier<String> failure) {
    Deadline deadline = new Deadline(timeout);
    for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      boolean last = deadline.hasPassed();
      Optional<T> result;
      try {
        result = attempt.get();
      } catch (UnknownTopicOrPartitionException e) {
        // One node knew of a topic that the next does not know yet, or any more.
        result = Optional.empty();
      }
      if (result.isPresent()) {
        return result.get();
      }
      if (last) {
        throw new AssertionError(Words.message(failure.get()));
      }
      pause(pause);
    }
  }

  static void pause(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** Waits for the cluster to finish a change that it has accepted. */
  static void until(String change, BooleanSupplier done) {
    await(
        RemoteCluster.PATIENCE,
        () -> done.getAsBoolean() ? Optional.of(true) : Optional.empty(),
        () -> "Kafka did not " + change + " within " + Words.duration(RemoteCluster.PATIENCE));
  }

  public static RuntimeException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new IllegalStateException("Interrupted while waiting for Kafka", cause);
  }
}

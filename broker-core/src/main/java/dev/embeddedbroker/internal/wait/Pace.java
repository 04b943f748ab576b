package dev.embeddedbroker.internal.wait;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/**
 * Sets how long a test's waits last. A fault search holds them until its faults have played out.
 */
public interface Pace {
  Pace USUAL = new Pace() {};

  /** Takes an attempt that goes on until it has a result or the expiry has passed. */
  default <T> Optional<T> await(Duration timeout, Function<Expiry, Optional<T>> attempt) {
    return attempt.apply(new Deadline(timeout));
  }

  /** Comes before the test looks at what the application has done. */
  default void settle() {}

  /** Whether to take polling for proof of work, which may miss a failure but can invent none. */
  default boolean isHasty() {
    return false;
  }
}

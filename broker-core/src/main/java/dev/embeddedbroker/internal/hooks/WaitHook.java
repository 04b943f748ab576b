package dev.embeddedbroker.internal.hooks;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** Lets a fault search keep a test from running ahead of its faults. */
public interface WaitHook {
  WaitHook NONE = new WaitHook() {};

  /**
   * Makes one of the test's waits, and may make it again.
   *
   * @param wait goes on until it has a result, or the time that it is given has passed
   */
  default <T> Optional<T> around(Duration timeout, Function<Duration, Optional<T>> wait) {
    return wait.apply(timeout);
  }

  /** Comes before the test looks at what the application has done, or acts on it. */
  default void beforeLook() {}

  /** Comes before the test sends through a topic's handle. */
  default void beforeSend(String topic) {}

  /** Comes before a wait that is not ours, whose time-out cannot be made to start anew. */
  default void beforePolling() {}

  /** Comes before the test closes an application, which it also does after a failure. */
  default void beforeClose() {}

  /** Whether a start that has failed is to be made again, because a fault may have caused that. */
  default boolean retriesStart() {
    return false;
  }
}

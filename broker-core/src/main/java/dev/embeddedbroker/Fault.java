package dev.embeddedbroker;

import dev.embeddedbroker.internal.wait.Deadlines;
import java.time.Duration;

/**
 * A fault that has been put in force. If it never hits, {@link Broker#verify()} fails, because a
 * test that passes without its fault has shown nothing.
 */
public interface Fault {
  /** Returns how many times the fault has hit. */
  int hits();

  /** Waits up to 20 seconds until the fault has hit. */
  default void awaitHit() {
    awaitHits(1);
  }

  /** Waits up to 20 seconds until the fault has hit at least that many times. */
  default void awaitHits(int count) {
    awaitHits(count, Deadlines.DEFAULT);
  }

  /** As {@link #awaitHits(int)}, with a time-out of your own. */
  void awaitHits(int count, Duration timeout);

  /** Lets the test pass even if the fault never hits, and returns this fault. */
  Fault optional();

  /**
   * Lets go of what the fault holds now: held and delayed requests are served, and connections that
   * it has silenced are closed. A fault with hits left stays in force.
   */
  void release();

  /**
   * Ends the fault and {@link #release() releases} what it holds. Calling it again does nothing.
   */
  void remove();
}

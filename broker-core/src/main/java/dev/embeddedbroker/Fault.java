package dev.embeddedbroker;

import java.time.Duration;

/**
 * A fault that has been put in force. If it never hits, {@link Broker#verify()} fails, because a
 * test that passes without its fault has shown nothing.
 */
public interface Fault {
  /** Returns how many times the fault has hit. */
  int hits();

  /** Waits until the fault has hit, for 20 seconds or what {@code embeddedbroker.timeout} says. */
  default void awaitHit() {
    awaitHits(1);
  }

  /** As {@link #awaitHit()}, until the fault has hit at least that many times. */
  void awaitHits(int count);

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

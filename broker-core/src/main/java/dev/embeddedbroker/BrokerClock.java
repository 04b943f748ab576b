package dev.embeddedbroker;

import java.time.Duration;
import java.time.Instant;

/** The broker's clock, which is real time plus all that the test has added to it. */
public interface BrokerClock {
  /** Returns the time on the broker's clock. */
  Instant now();

  /**
   * Moves the clock ahead, and fires in order the timers that fall due: sessions, transaction
   * time-outs, retention and expiry. They have all fired when this returns.
   *
   * <p>Clients keep real time, so the jump does not count against a group member that is still
   * connected. It does count against one that has disconnected or that a fault has cut off.
   *
   * @throws IllegalArgumentException if the duration is negative
   */
  void advance(Duration duration);
}

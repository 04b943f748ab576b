package dev.embeddedbroker.internal.wait;

import java.time.Duration;
import java.util.Objects;

/** What every wait of the public API shares, whichever target implements it. */
public final class Deadlines {
  /**
   * A consumer with default settings needs two automatic commits, 10 s, to get over a redelivery.
   */
  public static final Duration DEFAULT = Duration.ofSeconds(20);

  private Deadlines() {}

  public static void check(Duration timeout) {
    if (Objects.requireNonNull(timeout, "The time-out").isNegative()) {
      throw new IllegalArgumentException("A time-out cannot be negative: " + timeout);
    }
  }
}

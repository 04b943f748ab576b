package dev.embeddedbroker.internal.value;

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

  /** Prints a duration as a person would say it: "250 ms", "10 s", "9.8 s". */
  public static String inWords(Duration duration) {
    long millis = duration.toMillis();
    if (millis < 1000) {
      return millis + " ms";
    }
    long tenths = millis % 1000 / 100;
    return millis / 1000 + (tenths == 0 ? "" : "." + tenths) + " s";
  }
}

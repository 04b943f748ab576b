package dev.embeddedbroker.internal.value;

import java.time.Duration;

/** What every wait of the public API shares, whichever target implements it. */
public final class Deadlines {
  public static final Duration DEFAULT = Duration.ofSeconds(10);

  private Deadlines() {}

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

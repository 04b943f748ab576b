package dev.embeddedbroker.compat.wire;

import java.util.function.LongSupplier;

/**
 * Names the times in one side's answers. A broker's clock is this machine's, so whatever it stamps
 * during a script lies between the script's start and the moment that the answer is read. That
 * holds to the millisecond on a machine of any speed. Every other time stays a number.
 */
final class RunClock {
  private static final long HOUR = 3_600_000;
  private static final long DAY = 24 * HOUR;
  private static final long YEAR = 365 * DAY;

  private final LongSupplier clock;
  private final long start;

  RunClock(LongSupplier clock) {
    this.clock = clock;
    start = clock.getAsLong();
  }

  /** A stamp may have whole hours added, or whole days taken off, so use such periods. */
  String time(long value) {
    if (value < start - YEAR || value > start + YEAR) {
      return Long.toString(value);
    }
    // Only days backwards, since the times that scripts choose are whole hours before now.
    long unit = value < start ? DAY : HOUR;
    long shift = Math.floorDiv(value - start, unit) * unit;
    if (value - shift > clock.getAsLong()) {
      return Long.toString(value);
    }
    return shift == 0 ? "<now>" : "<now %+d h>".formatted(shift / HOUR);
  }

  /** A wait of whole hours, which has been running down since some moment of the script. */
  String countdown(long millis) {
    long hours = -Math.floorDiv(-millis, HOUR);
    // Brokers work such waits out from rates, and may round by a millisecond.
    return hours > 0 && hours * HOUR - millis <= clock.getAsLong() - start + 1
        ? "<rest of " + hours + " h>"
        : Long.toString(millis);
  }
}

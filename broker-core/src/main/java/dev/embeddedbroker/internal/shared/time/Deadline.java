package dev.embeddedbroker.internal.shared.time;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * The end of a wait. Time in which the JVM stood still, as at a breakpoint, hardly counts. A waiter
 * must look at it at least every few hundred milliseconds, since that is how a standstill shows.
 */
public final class Deadline implements Expiry {
  private static final long STANDSTILL_NANOS = TimeUnit.SECONDS.toNanos(1);
  // A gap may also be a slow look, so it counts for a little, and every wait ends.
  private static final int MOST_STANDSTILLS = 20;

  private final LongSupplier clock;
  private final long allowed;
  private long spent;
  private long lastLook;

  public Deadline(Duration timeout) {
    this(timeout, System::nanoTime);
  }

  Deadline(Duration timeout, LongSupplier clock) {
    if (Objects.requireNonNull(timeout, "The time-out").isNegative()) {
      throw new IllegalArgumentException("A time-out cannot be negative: " + timeout);
    }
    this.clock = clock;
    this.allowed = TimeUnit.NANOSECONDS.convert(timeout);
    this.lastLook = clock.getAsLong();
  }

  @Override
  public long nanosLeft() {
    long now = clock.getAsLong();
    long gap = now - lastLook;
    lastLook = now;
    spent += gap > STANDSTILL_NANOS ? Math.min(gap, allowed / MOST_STANDSTILLS + 1) : gap;
    return Math.max(0, allowed - spent);
  }
}

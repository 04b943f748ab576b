package dev.embeddedbroker.simulator.internal.boot;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's one clock: real time, plus all the time that was skipped.
 *
 * <p>A clock for each test would break the timers that the JVM shares, such as the delayer of
 * {@code CompletableFuture}.
 */
public final class Clock {
  static final long NEVER = Long.MAX_VALUE;

  private static final long FOR_EVER_NANOS = 1L << 60;
  private static final long ORIGIN_SECOND = System.currentTimeMillis() / 1000;

  private static volatile long skipped;
  private static volatile long wallAhead;
  private static volatile boolean wasPutBack;

  private Clock() {}

  public static long nanoTime() {
    return System.nanoTime() + skipped;
  }

  public static long currentTimeMillis() {
    return millisAheadBy(wallAhead);
  }

  /**
   * A date that is never put back, for Kafka's clients. All their timers go by the date, and a
   * consumer that sees it go back sends no heartbeat and reconnects with no pause.
   */
  public static long steadyMillis() {
    return millisAheadBy(skipped);
  }

  /** A producer would give a record with no timestamp its own date, which others do not share. */
  public static @Nullable Long stampOf(@Nullable Long given) {
    return given != null || !wasPutBack ? given : Long.valueOf(currentTimeMillis());
  }

  /** What {@code Instant.now()} reads. The JDK takes -1 to mean that the second is too far off. */
  public static long getNanoTimeAdjustment(long second) {
    long real = Jdk.nanosSince(second);
    return real == -1 ? real : real + wallAhead;
  }

  public static long realNanos() {
    return System.nanoTime();
  }

  /** Makes the date agree with other processes again. Elapsed time never goes back. */
  public static void resetDate() {
    synchronized (Members.LOCK) {
      wallAhead = 0;
      wasPutBack = true;
    }
  }

  static void skip(long nanos) {
    skipped += nanos;
    wallAhead += nanos;
  }

  static long after(long nanos) {
    return nanos >= FOR_EVER_NANOS ? NEVER : nanoTime() + nanos;
  }

  static long afterMillis(long millis) {
    return after(TimeUnit.MILLISECONDS.toNanos(millis));
  }

  static long realDateOf(long epochMillis) {
    return epochMillis - wallAhead / 1_000_000;
  }

  private static long millisAheadBy(long nanos) {
    return nanos == 0
        ? System.currentTimeMillis()
        : ORIGIN_SECOND * 1000 + (Jdk.nanosSince(ORIGIN_SECOND) + nanos) / 1_000_000;
  }
}

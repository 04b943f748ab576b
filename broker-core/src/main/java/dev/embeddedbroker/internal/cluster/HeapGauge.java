package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.internal.time.RealTime;
import java.lang.ref.WeakReference;

/**
 * Tells whether live objects fill the heap, whoever holds them: this broker, others, or the test.
 * The JVM knows that only after a collection, so one is asked for when the heap is nearly full.
 */
final class HeapGauge {
  // At least this much of the heap is allocated between two collections that find room.
  private static final int SLACK_PERCENT = 4;
  private static final long FULL_VERDICT_MILLIS = 1_000;

  private final RealTime time;
  private long livePercent;
  private long measuredAt;

  HeapGauge(RealTime time) {
    this.time = time;
  }

  boolean isAbove(long percent) {
    long used = usedPercent();
    if (used < percent) {
      return false;
    }
    if (livePercent >= percent && time.elapsedMillis() - measuredAt < FULL_VERDICT_MILLIS) {
      return true;
    }
    if (used < percent + SLACK_PERCENT) {
      return false;
    }
    WeakReference<Object> garbage = new WeakReference<>(new Object());
    System.gc();
    // A JVM may ignore the request, and then what is in use says nothing of what is live.
    livePercent = garbage.get() == null ? usedPercent() : 0;
    measuredAt = time.elapsedMillis();
    return livePercent >= percent;
  }

  private static long usedPercent() {
    Runtime jvm = Runtime.getRuntime();
    return (jvm.totalMemory() - jvm.freeMemory()) / (jvm.maxMemory() / 100);
  }
}

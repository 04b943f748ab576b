package dev.embeddedbroker.internal.history;

import java.util.Arrays;

/** A value over time in bounded memory: when it is full, it keeps every other point. */
public final class Series {
  private static final int MOST = 128;

  private long[] times = new long[2];
  private long[] values = new long[2];
  private int size;
  // The last point gives way to the next until it is this many additions past the one before it.
  private long stride = 1;
  private long sinceKept;

  public void add(long time, long value) {
    if (sinceKept > 0) {
      size--;
    }
    if (size == MOST) {
      for (int i = 0; i < MOST / 2; i++) {
        times[i] = times[2 * i];
        values[i] = values[2 * i];
      }
      size = MOST / 2;
      stride *= 2;
    } else if (size == times.length) {
      times = Arrays.copyOf(times, 2 * size);
      values = Arrays.copyOf(values, 2 * size);
    }
    times[size] = time;
    values[size++] = value;
    sinceKept = (sinceKept + 1) % stride;
  }

  /** The latest value at that time, or 0 before the first. */
  public long at(long time) {
    for (int i = size - 1; i >= 0; i--) {
      if (times[i] <= time) {
        return values[i];
      }
    }
    return 0;
  }

  public long[] times() {
    return Arrays.copyOf(times, size);
  }
}

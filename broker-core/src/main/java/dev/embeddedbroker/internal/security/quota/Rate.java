package dev.embeddedbroker.internal.security.quota;

import java.util.ArrayDeque;

/** Use over a sliding window of samples, measured as Kafka measures it. */
final class Rate {
  private final ArrayDeque<Sample> samples = new ArrayDeque<>();
  private final int count;
  private final long sampleMillis;

  Rate(int count, long sampleMillis) {
    this.count = count;
    this.sampleMillis = sampleMillis;
  }

  void add(double amount, long now) {
    samples.removeIf(sample -> isStale(sample, now));
    if (samples.isEmpty() || now - samples.getLast().start >= sampleMillis) {
      samples.add(new Sample(now));
    }
    samples.getLast().amount += amount;
    samples.getLast().end = now;
  }

  boolean isIdle(long now) {
    return samples.isEmpty() || isStale(samples.getLast(), now);
  }

  /** How long a client that has just added something must pause to come down to the limit. */
  long millisUntilWithin(double perSecond, long now) {
    long window = now - samples.getFirst().start;
    // A new client is taken to have been silent for a whole window, which allows it a burst.
    window += Math.max(0, count - 1 - window / sampleMillis) * sampleMillis;
    double total = samples.stream().mapToDouble(sample -> sample.amount).sum();
    return Math.max(0, Math.round(total / perSecond * 1000) - window);
  }

  private boolean isStale(Sample sample, long now) {
    return (now - sample.end) / sampleMillis >= count;
  }

  private static final class Sample {
    final long start;
    long end;
    double amount;

    Sample(long start) {
      this.start = start;
    }
  }
}

package dev.embeddedbroker.internal.shared.wait;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The work that a broker's consumers may have handed to a pool that the JVM shares. No pool tells
 * who gave it a task. But a record can only have caused what began after it was delivered, so the
 * pools are watched from the first delivery until a wait finds all at rest. Any thread may use it.
 */
public final class HandedOnWork {
  private final boolean seesDeliveries;
  private @Nullable PoolWatch watch;
  private long deliveredAt;

  private HandedOnWork(boolean seesDeliveries) {
    this.seesDeliveries = seesDeliveries;
  }

  public static HandedOnWork ofEmbeddedBroker() {
    return new HandedOnWork(true);
  }

  /** Only a consumer's first fetch shows there, so the pools are watched from then on. */
  public static HandedOnWork ofRealKafka() {
    HandedOnWork work = new HandedOnWork(false);
    PollingThreads.tellOfFirstFetch(work);
    return work;
  }

  /** Call it before a consumer can have the records. */
  public synchronized void delivering() {
    if (watch == null) {
      watch = new PoolWatch();
    }
    deliveredAt = System.nanoTime();
  }

  /** Each in a sentence. What may be unrelated counts for only a part of the time-out. */
  List<String> unfinished(Backlog backlog, Duration timeout) {
    PoolWatch current;
    long lastDelivery;
    synchronized (this) {
      current = watch;
      lastDelivery = deliveredAt;
    }
    // Outside the lock, for which the broker's thread would wait.
    return current == null ? List.of() : current.unfinished(backlog, lastDelivery, timeout);
  }

  /** What had been delivered by then, in {@link System#nanoTime}, will cause no more work. */
  synchronized void endedAt(long nanos) {
    if (watch != null && deliveredAt - nanos < 0) {
      watch = seesDeliveries ? null : new PoolWatch();
    }
  }
}

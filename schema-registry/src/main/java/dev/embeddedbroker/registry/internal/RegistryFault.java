package dev.embeddedbroker.registry.internal;

import dev.embeddedbroker.Fault;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.time.Deadline;
import java.time.Duration;

/** A fault of the registry, which refuses requests or holds them. */
final class RegistryFault implements Fault {
  static final int STALL = 0;

  final int status;
  private final int times;
  private final Duration defaultTimeout;
  private int hits;
  private int releases;
  private boolean removed;
  private boolean optional;

  RegistryFault(int status, int times, Duration defaultTimeout) {
    this.status = status;
    this.times = times;
    this.defaultTimeout = defaultTimeout;
  }

  /** Returns whether it hit, and for a stall only once that is over. */
  synchronized boolean hit() throws InterruptedException {
    if (removed || hits >= times) {
      return false;
    }
    hits++;
    notifyAll();
    int before = releases;
    while (status == STALL && releases == before) {
      wait();
    }
    return true;
  }

  synchronized boolean wasMissed() {
    boolean missed = hits == 0 && !optional;
    optional = true;
    return missed;
  }

  @Override
  public synchronized int hits() {
    return hits;
  }

  @Override
  public void awaitHits(int count) {
    awaitHits(count, defaultTimeout);
  }

  @Override
  public synchronized void awaitHits(int count, Duration timeout) {
    Deadline deadline = new Deadline(timeout);
    try {
      while (hits < count && !deadline.hasPassed()) {
        wait(100);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (hits < count) {
      throw new AssertionError(
          "The fault <"
              + this
              + "> hit "
              + hits
              + " time(s), not "
              + count
              + ", within "
              + Words.duration(timeout));
    }
  }

  @Override
  public synchronized Fault optional() {
    optional = true;
    return this;
  }

  @Override
  public synchronized void release() {
    releases++;
    notifyAll();
  }

  @Override
  public synchronized void remove() {
    removed = true;
    release();
  }

  @Override
  public String toString() {
    return status == STALL ? "the schema registry stalls" : "the schema registry answers " + status;
  }
}

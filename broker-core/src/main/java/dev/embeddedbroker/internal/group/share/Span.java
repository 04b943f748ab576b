package dev.embeddedbroker.internal.group.share;

import org.jspecify.annotations.Nullable;

/** Neighbouring offsets that are all in one state, and have been delivered equally often. */
final class Span {
  /** The offsets that were first acquired together with these. Redelivery goes batch by batch. */
  final InFlightBatch batch;

  final long first;
  long last;
  int deliveries;
  boolean finished;
  @Nullable RecordLock lock;

  Span(InFlightBatch batch, long first, long last) {
    this.batch = batch;
    this.first = first;
    this.last = last;
  }

  long size() {
    return last - first + 1;
  }

  boolean isAvailable() {
    return !finished && lock == null;
  }

  boolean isHeldBy(String memberId) {
    return lock != null && lock.memberId().equals(memberId);
  }

  boolean isWholeBatch() {
    return first == batch.first && last == batch.last;
  }

  void lockWith(@Nullable RecordLock next) {
    if (lock != null) {
      lock.count(-size());
    }
    lock = next;
    if (next != null) {
      next.count(size());
    }
  }

  void finish() {
    lockWith(null);
    finished = true;
  }

  /** Ends this span before the offset, and returns the rest. */
  Span splitAt(long offset) {
    Span rest = new Span(batch, offset, last);
    rest.deliveries = deliveries;
    rest.finished = finished;
    rest.lock = lock;
    last = offset - 1;
    return rest;
  }

  record InFlightBatch(long first, long last) {
    long size() {
      return last - first + 1;
    }
  }
}

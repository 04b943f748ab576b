package dev.embeddedbroker.internal.group.share;

import dev.embeddedbroker.internal.log.Batch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Chooses and locks the offsets of one delivery: first those that have come back, then new ones.
 */
final class Acquisition {
  private final InFlight inFlight;
  private final AcquireRequest request;
  private final RecordLock lock;
  private final int deliveryLimit;
  private final List<Span> taken = new ArrayList<>();
  private long count;

  Acquisition(InFlight inFlight, AcquireRequest request, RecordLock lock, int deliveryLimit) {
    this.inFlight = inFlight;
    this.request = request;
    this.lock = lock;
    this.deliveryLimit = deliveryLimit;
  }

  /** Acquires from the batches, which begin where the next delivery does, or later. */
  Delivery from(List<Batch> batches, int maxInFlight, Predicate<Batch> isHidden) {
    long wanted = inFlight.firstAvailable();
    long first = batches.get(0).baseOffset();
    long last = batches.get(batches.size() - 1).lastOffset();
    long budget = Math.min(request.maxRecords(), maxInFlight - inFlight.size());
    if (budget <= 0) {
      // At the limit on records in flight, what has come back still goes out.
      budget = Math.min(request.maxRecords(), inFlight.end() - wanted);
      last = Math.min(last, inFlight.end() - 1);
    }
    // Compaction has removed these since they were last delivered.
    inFlight.cut(wanted, first - 1).stream().filter(Span::isAvailable).forEach(Span::finish);
    if (redeliver(first, last, budget) && count < budget && inFlight.end() <= last) {
      deliverNew(batches, Math.max(first, inFlight.end()), last, budget - count);
    }
    for (Batch batch : batches) {
      if (isHidden.test(batch)) {
        inFlight.cut(batch.baseOffset(), batch.lastOffset()).stream()
            .filter(this::isTaken)
            .forEach(Span::finish);
      }
    }
    return delivery(batches);
  }

  /** Returns whether more may follow in this delivery. */
  private boolean redeliver(long first, long last, long budget) {
    Map<Span.InFlightBatch, List<Span>> byBatch = new LinkedHashMap<>();
    for (Span span : inFlight.overlapping(first, last)) {
      if (span.isAvailable()) {
        byBatch.computeIfAbsent(span.batch, batch -> new ArrayList<>()).add(span);
      }
    }
    for (List<Span> batch : byBatch.values()) {
      boolean throttled = batch.stream().anyMatch(span -> span.deliveries >= throttledFrom());
      if (count >= budget || (throttled && count > 0)) {
        return false;
      }
      redeliverBatch(batch, first, last, request.exact() ? budget - count : Long.MAX_VALUE);
      if (throttled) {
        return false;
      }
    }
    return true;
  }

  // Records that keep coming back go out in ever smaller parts, and alone on their last attempt, so
  // that one which kills its consumer does not use up the attempts of its neighbours.
  private void redeliverBatch(List<Span> spans, long first, long last, long atMost) {
    long limit = atMost;
    long done = 0;
    boolean narrowed = false;
    for (Span span : spans) {
      if (deliveryLimit > 2 && span.deliveries == deliveryLimit - 1) {
        limit = 1;
      } else if (!narrowed && span.deliveries >= throttledFrom()) {
        narrowed = true;
        long part = Math.max(1, span.batch.size() >> (span.deliveries - throttledFrom() + 1));
        limit = part > done ? Math.min(limit, part) : limit;
      }
      if (done >= limit) {
        return;
      }
      long from = Math.max(span.first, first);
      long size = Math.min(Math.min(span.last, last) - from + 1, limit - done);
      take(from, from + size - 1);
      done += size;
    }
  }

  private int throttledFrom() {
    return Math.max(2, (deliveryLimit + 1) / 2);
  }

  private void deliverNew(List<Batch> batches, long first, long readable, long budget) {
    long lastWanted = Math.min(readable, first + budget - 1);
    long last = lastWanted;
    long batchStart = first;
    for (Batch batch : batches) {
      long base = batch.baseOffset();
      if (base > lastWanted) {
        break;
      }
      last = Math.max(last, batch.lastOffset());
      if (!request.exact() && base - batchStart >= Math.max(1, request.batchSize())) {
        inFlight.open(batchStart, base - 1);
        batchStart = base;
      }
    }
    inFlight.open(batchStart, last);
    take(first, request.exact() ? lastWanted : last);
  }

  private void take(long first, long last) {
    for (Span span : inFlight.cut(first, last)) {
      span.deliveries++;
      span.lockWith(lock);
      count += span.size();
      taken.add(span);
    }
  }

  private boolean isTaken(Span span) {
    return lock.equals(span.lock);
  }

  private Delivery delivery(List<Batch> batches) {
    List<Delivery.Range> ranges = new ArrayList<>();
    Span previous = null;
    for (Span span :
        taken.isEmpty() ? taken : inFlight.overlapping(taken.get(0).first, Long.MAX_VALUE)) {
      if (isTaken(span)) {
        boolean continues =
            previous != null
                && previous.batch.equals(span.batch)
                && previous.last + 1 == span.first
                && previous.deliveries == span.deliveries;
        long first = continues ? ranges.remove(ranges.size() - 1).first() : span.first;
        ranges.add(new Delivery.Range(first, span.last, span.deliveries));
        previous = span;
      }
    }
    if (previous == null) {
      return Delivery.NONE;
    }
    int from = 0;
    int until = 0;
    while (until < batches.size() && batches.get(until).baseOffset() <= previous.last) {
      from = batches.get(until).baseOffset() <= ranges.get(0).first() ? until : from;
      until++;
    }
    return new Delivery(ranges, List.copyOf(batches.subList(from, until)));
  }
}

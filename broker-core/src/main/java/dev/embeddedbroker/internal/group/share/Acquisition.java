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
  private final Window window;
  private final Demand demand;
  private final RecordLock lock;
  private final int deliveryLimit;
  private final List<Span> taken = new ArrayList<>();
  private long count;

  Acquisition(Window window, Demand demand, RecordLock lock, int deliveryLimit) {
    this.window = window;
    this.demand = demand;
    this.lock = lock;
    this.deliveryLimit = deliveryLimit;
  }

  /** Acquires from the batches, which begin where the window's next delivery does, or later. */
  Delivery from(List<Batch> batches, int maxInFlight, Predicate<Batch> isHidden) {
    long wanted = window.firstAvailable();
    long first = batches.get(0).baseOffset();
    long last = batches.get(batches.size() - 1).lastOffset();
    long budget = Math.min(demand.maxRecords(), maxInFlight - window.size());
    if (budget <= 0) {
      // A full window still gives out what has come back.
      budget = Math.min(demand.maxRecords(), window.end() - wanted);
      last = Math.min(last, window.end() - 1);
    }
    // Compaction has removed these since they were last delivered.
    window.cut(wanted, first - 1).stream().filter(Span::isAvailable).forEach(Span::finish);
    if (redeliver(first, last, budget) && count < budget && window.end() <= last) {
      deliverNew(batches, Math.max(first, window.end()), last, budget - count);
    }
    for (Batch batch : batches) {
      if (isHidden.test(batch)) {
        window.cut(batch.baseOffset(), batch.lastOffset()).stream()
            .filter(this::isTaken)
            .forEach(Span::finish);
      }
    }
    return delivery(batches);
  }

  /** Returns whether more may follow in this delivery. */
  private boolean redeliver(long first, long last, long budget) {
    Map<Span.Lot, List<Span>> lots = new LinkedHashMap<>();
    for (Span span : window.overlapping(first, last)) {
      if (span.isAvailable()) {
        lots.computeIfAbsent(span.lot, lot -> new ArrayList<>()).add(span);
      }
    }
    for (List<Span> lot : lots.values()) {
      boolean suspect = lot.stream().anyMatch(span -> span.deliveries >= suspectFrom());
      if (count >= budget || (suspect && count > 0)) {
        return false;
      }
      redeliverLot(lot, first, last, demand.exact() ? budget - count : Long.MAX_VALUE);
      if (suspect) {
        return false;
      }
    }
    return true;
  }

  // Records that keep coming back go out in ever smaller parts, and alone on their last attempt, so
  // that one which kills its consumer does not use up the attempts of its neighbours.
  private void redeliverLot(List<Span> spans, long first, long last, long atMost) {
    long limit = atMost;
    long done = 0;
    boolean narrowed = false;
    for (Span span : spans) {
      if (deliveryLimit > 2 && span.deliveries == deliveryLimit - 1) {
        limit = 1;
      } else if (!narrowed && span.deliveries >= suspectFrom()) {
        narrowed = true;
        long part = Math.max(1, span.lot.size() >> (span.deliveries - suspectFrom() + 1));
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

  private int suspectFrom() {
    return Math.max(2, (deliveryLimit + 1) / 2);
  }

  private void deliverNew(List<Batch> batches, long first, long readable, long budget) {
    long lastWanted = Math.min(readable, first + budget - 1);
    long last = lastWanted;
    long lotStart = first;
    for (Batch batch : batches) {
      long base = batch.baseOffset();
      if (base > lastWanted) {
        break;
      }
      last = Math.max(last, batch.lastOffset());
      if (!demand.exact() && base - lotStart >= Math.max(1, demand.batchSize())) {
        window.open(lotStart, base - 1);
        lotStart = base;
      }
    }
    window.open(lotStart, last);
    take(first, demand.exact() ? lastWanted : last);
  }

  private void take(long first, long last) {
    for (Span span : window.cut(first, last)) {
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
        taken.isEmpty() ? taken : window.overlapping(taken.get(0).first, Long.MAX_VALUE)) {
      if (isTaken(span)) {
        boolean continues =
            previous != null
                && previous.lot.equals(span.lot)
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

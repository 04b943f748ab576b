package dev.embeddedbroker.internal.log;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/** The open and the aborted transactions of one partition. */
public final class TransactionIndex {
  // In order of first offset, so the first entry holds the last stable offset.
  private final Map<Long, Long> firstOffsetOfOpen = new LinkedHashMap<>();
  private final List<Aborted> aborted = new ArrayList<>();
  private final Map<Long, TreeMap<Long, Aborted>> abortedByProducer = new HashMap<>();

  void appended(Batch batch) {
    if (batch.isControl()) {
      Long firstOffset = firstOffsetOfOpen.remove(batch.producerId());
      if (firstOffset != null && Batches.endOf(batch) == TransactionEnd.ABORT) {
        Aborted entry = new Aborted(batch.producerId(), firstOffset, batch.baseOffset());
        aborted.add(entry);
        abortedByProducer
            .computeIfAbsent(entry.producerId, id -> new TreeMap<>())
            .put(firstOffset, entry);
      }
    } else if (batch.isTransactional()) {
      firstOffsetOfOpen.putIfAbsent(batch.producerId(), batch.baseOffset());
    }
  }

  OptionalLong firstOpenOffset() {
    return firstOffsetOfOpen.isEmpty()
        ? OptionalLong.empty()
        : OptionalLong.of(firstOffsetOfOpen.values().iterator().next());
  }

  /** The first offset of each open transaction, by producer id. */
  public Map<Long, Long> open() {
    return Collections.unmodifiableMap(firstOffsetOfOpen);
  }

  public boolean isOpen(Batch batch) {
    return batch.isTransactional()
        && firstOffsetOfOpen.getOrDefault(batch.producerId(), Long.MAX_VALUE) <= batch.baseOffset();
  }

  public boolean isAborted(Batch batch) {
    TreeMap<Long, Aborted> own =
        batch.isTransactional() ? abortedByProducer.get(batch.producerId()) : null;
    Map.Entry<Long, Aborted> candidate = own == null ? null : own.floorEntry(batch.baseOffset());
    return candidate != null && batch.baseOffset() < candidate.getValue().markerOffset;
  }

  /** The aborted transactions that overlap the offsets from {@code from} up to {@code until}. */
  public List<Aborted> abortedWithin(long from, long until) {
    return aborted.stream().filter(a -> a.markerOffset >= from && a.firstOffset < until).toList();
  }

  /** The span of one aborted transaction. */
  public record Aborted(long producerId, long firstOffset, long markerOffset) {}
}

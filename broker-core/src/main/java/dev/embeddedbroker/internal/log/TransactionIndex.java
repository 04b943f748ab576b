package dev.embeddedbroker.internal.log;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;

/** The open and the aborted transactions of one partition. */
public final class TransactionIndex {
  // In order of first offset, so the first entry holds the last stable offset.
  private final Map<Long, Long> firstOffsetOfOpen = new LinkedHashMap<>();
  private final NavigableMap<Long, Aborted> abortedByMarker = new TreeMap<>();
  private final Map<Long, TreeMap<Long, Aborted>> abortedByProducer = new HashMap<>();

  void appended(Batch batch) {
    if (batch.isControl()) {
      Long firstOffset = firstOffsetOfOpen.remove(batch.producerId());
      if (firstOffset != null && Batches.endOf(batch) == TransactionEnd.ABORT) {
        long marker = batch.baseOffset();
        Aborted entry =
            new Aborted(
                batch.producerId(), firstOffset, marker, firstOpenOffset().orElse(marker + 1));
        abortedByMarker.put(marker, entry);
        abortedByProducer
            .computeIfAbsent(entry.producerId, id -> new TreeMap<>())
            .put(firstOffset, entry);
      }
    } else if (batch.isTransactional() && batch.producerId() >= 0) {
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

  public boolean isAborted(Batch batch) {
    TreeMap<Long, Aborted> own =
        batch.isTransactional() ? abortedByProducer.get(batch.producerId()) : null;
    Map.Entry<Long, Aborted> candidate = own == null ? null : own.floorEntry(batch.baseOffset());
    return candidate != null && batch.baseOffset() < candidate.getValue().markerOffset;
  }

  /** The aborted transactions that overlap the offsets from {@code from} up to {@code until}. */
  public List<Aborted> abortedWithin(long from, long until) {
    List<Aborted> within = new ArrayList<>();
    for (Aborted entry : abortedByMarker.tailMap(from, true).values()) {
      if (entry.firstOffset < until) {
        within.add(entry);
      }
      if (entry.stableOffset >= until) {
        break;
      }
    }
    return within;
  }

  /** Forgets the aborted transactions that ended before the offset, once the log has. */
  public void forgetBefore(long offset) {
    for (long marker : List.copyOf(abortedByMarker.headMap(offset).keySet())) {
      forgetEndedAt(marker);
    }
  }

  /** Forgets the aborted transaction, if any, whose marker the log has dropped. */
  public void forgetEndedAt(long markerOffset) {
    Aborted entry = abortedByMarker.remove(markerOffset);
    if (entry != null) {
      abortedByProducer.computeIfPresent(
          entry.producerId,
          (id, own) -> {
            own.remove(entry.firstOffset);
            return own.isEmpty() ? null : own;
          });
    }
  }

  /**
   * The span of one aborted transaction.
   *
   * @param stableOffset no transaction that ended later began before this offset
   */
  public record Aborted(long producerId, long firstOffset, long markerOffset, long stableOffset) {}
}

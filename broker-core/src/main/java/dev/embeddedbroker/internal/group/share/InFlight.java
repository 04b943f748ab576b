package dev.embeddedbroker.internal.group.share;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The offsets in flight: from the first that the group has not finished with, to the last that it
 * has acquired. Where compaction had left no batch, it may have holes.
 */
final class InFlight {
  private final NavigableMap<Long, Span> spans = new TreeMap<>();
  private long start;

  InFlight(long start) {
    this.start = start;
  }

  long start() {
    return start;
  }

  /** The offset after the last one in flight. */
  long end() {
    return spans.isEmpty() ? start : spans.lastEntry().getValue().last + 1;
  }

  long size() {
    return end() - start;
  }

  Collection<Span> spans() {
    return spans.values();
  }

  /** The span that holds the offset, or else the last one before it. */
  @Nullable Span atOrBefore(long offset) {
    Map.Entry<Long, Span> entry = spans.floorEntry(offset);
    return entry == null ? null : entry.getValue();
  }

  /** Where the next delivery begins. */
  long firstAvailable() {
    for (Span span : spans.values()) {
      if (span.isAvailable()) {
        return span.first;
      }
    }
    return end();
  }

  long finishedCount() {
    return spans.values().stream().filter(span -> span.finished).mapToLong(Span::size).sum();
  }

  /** Takes in offsets that lie past the end. */
  Span open(long first, long last) {
    if (spans.isEmpty()) {
      start = first;
    }
    Span span = new Span(new Span.InFlightBatch(first, last), first, last);
    spans.put(first, span);
    return span;
  }

  List<Span> overlapping(long first, long last) {
    if (first > last) {
      return List.of();
    }
    Span before = atOrBefore(first);
    long from = before != null && before.last >= first ? before.first : first;
    return List.copyOf(spans.subMap(from, true, last, true).values());
  }

  /** The spans of exactly these offsets, cut from their neighbours where need be. */
  List<Span> cut(long first, long last) {
    if (first <= last) {
      splitAt(first);
      splitAt(last + 1);
    }
    return overlapping(first, last);
  }

  /** Moves the start past all that is finished. */
  void slide() {
    while (!spans.isEmpty() && spans.firstEntry().getValue().finished) {
      long next = spans.pollFirstEntry().getValue().last + 1;
      start = spans.isEmpty() ? next : spans.firstKey();
    }
  }

  /** Gives up whatever lies before the offset. */
  void skipTo(long offset) {
    if (offset > start) {
      splitAt(offset);
      Map<Long, Span> gone = spans.headMap(offset);
      gone.values().forEach(Span::finish);
      gone.clear();
      start = offset;
    }
  }

  /** Undoes the deliveries that are under way, as if they had never begun. */
  void forgetLocks() {
    for (Span span : spans.values()) {
      if (span.lock != null) {
        span.lockWith(null);
        span.deliveries--;
      }
    }
    while (!spans.isEmpty() && isUntouched(spans.lastEntry().getValue())) {
      spans.pollLastEntry();
    }
  }

  private static boolean isUntouched(Span span) {
    return span.isAvailable() && span.deliveries == 0;
  }

  private void splitAt(long offset) {
    Span span = atOrBefore(offset);
    if (span != null && span.first < offset && offset <= span.last) {
      spans.put(offset, span.splitAt(offset));
    }
  }
}

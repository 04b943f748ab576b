package dev.embeddedbroker.internal.group.share;

import dev.embeddedbroker.internal.log.Batch;
import java.util.List;

/** The offsets that a member has acquired, and the batches that hold their records. */
public record Delivery(List<Range> ranges, List<Batch> batches) {
  public static final Delivery NONE = new Delivery(List.of(), List.of());

  public long offsetCount() {
    return ranges.stream().mapToLong(range -> range.last - range.first + 1).sum();
  }

  /** Offsets that are delivered for the {@code count}th time. */
  public record Range(long first, long last, int count) {}
}

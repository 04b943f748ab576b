package dev.embeddedbroker.internal.log;

import org.jspecify.annotations.Nullable;

/** Finds records by timestamp, exactly, inside compressed batches too. */
public final class OffsetSearch {
  private OffsetSearch() {}

  public static @Nullable Found firstAtOrAfter(PartitionLog log, long timestamp) {
    for (Batch batch : log.batchesFrom(log.startOffset())) {
      if (batch.maxTimestamp() < timestamp) {
        continue;
      }
      for (var record : batch.decoded()) {
        if (record.timestamp() >= timestamp && record.offset() >= log.startOffset()) {
          return new Found(record.offset(), record.timestamp(), batch.leaderEpoch());
        }
      }
    }
    return null;
  }

  public static @Nullable Found firstWithMaxTimestamp(PartitionLog log) {
    long max =
        log.batchesFrom(log.startOffset()).stream().mapToLong(Batch::maxTimestamp).max().orElse(-1);
    return max < 0 ? null : firstAtOrAfter(log, max);
  }

  /** A record's place. */
  public record Found(long offset, long timestamp, int leaderEpoch) {}
}

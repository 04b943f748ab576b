package dev.embeddedbroker.internal.log;

import java.util.LongSummaryStatistics;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.jspecify.annotations.Nullable;

/** Finds records by timestamp, exactly, inside compressed batches too. */
public final class OffsetSearch {
  private OffsetSearch() {}

  public static @Nullable Found firstAtOrAfter(PartitionLog log, long timestamp) {
    BatchIndex index = log.index();
    for (Batch batch : index.from(index.firstWhere(each -> each.maxTimestampSoFar >= timestamp))) {
      if (batch.maxTimestamp() < timestamp) {
        continue;
      }
      try (var records = batch.decoded().skipKeyValueIterator(BufferSupplier.NO_CACHING)) {
        while (records.hasNext()) {
          var record = records.next();
          if (record.timestamp() >= timestamp && record.offset() >= log.startOffset()) {
            return new Found(record.offset(), record.timestamp(), batch.leaderEpoch());
          }
        }
      }
    }
    return null;
  }

  public static @Nullable Found firstWithMaxTimestamp(PartitionLog log) {
    BatchIndex index = log.index();
    long max = index.count() == 0 ? -1 : index.get(index.count() - 1).maxTimestampSoFar;
    if (max < 0) {
      return null;
    }
    Found found = firstAtOrAfter(log, max);
    // The record that gave a batch its timestamp may have been deleted from it.
    return found != null ? found : firstAtOrAfter(log, maxOfPresentRecords(log));
  }

  private static long maxOfPresentRecords(PartitionLog log) {
    LongSummaryStatistics timestamps = new LongSummaryStatistics();
    timestamps.accept(0);
    for (Batch batch : log.index().from(0)) {
      if (batch.baseOffset() < log.startOffset()) {
        batch.forEachRecord(
            record ->
                timestamps.accept(record.offset() < log.startOffset() ? 0 : record.timestamp()));
      } else if (batch.recordCount() > 0) {
        timestamps.accept(batch.maxTimestamp());
      }
    }
    return timestamps.getMax();
  }

  /** A record's place. */
  public record Found(long offset, long timestamp, int leaderEpoch) {}
}

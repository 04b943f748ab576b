package dev.embeddedbroker.internal.log;

import dev.embeddedbroker.internal.config.Settings;
import java.util.function.Predicate;

/** Deletes from the start of a log what {@code retention.ms} and {@code retention.bytes} let go. */
public final class Retention {
  private Retention() {}

  /** Spares the batches that were stored after {@code storedBy}, whatever their timestamps. */
  public static void deleteExpired(PartitionLog log, Settings topic, long now, long storedBy) {
    long retention = topic.getLong("retention.ms");
    if (retention >= 0) {
      deleteWhile(log, batch -> batch.storedAt() <= storedBy && now - batch.bornAt() > retention);
    }
  }

  /** Leaves at least {@code retention.bytes}, and the batches stored after {@code storedBy}. */
  public static void deleteExcess(PartitionLog log, Settings topic, long storedBy) {
    long limit = topic.getLong("retention.bytes");
    if (limit >= 0) {
      deleteWhile(
          log,
          batch ->
              batch.storedAt() <= storedBy
                  && log.bytesBetween(batch.lastOffset() + 1, log.endOffset()) >= limit);
    }
  }

  private static void deleteWhile(PartitionLog log, Predicate<Batch> mayGo) {
    long keepFrom = log.endOffset();
    for (Batch batch : log.index().from(0)) {
      if (batch.lastOffset() >= log.highWatermark() || !mayGo.test(batch)) {
        keepFrom = batch.baseOffset();
        break;
      }
    }
    // A gap that compaction left at the start is no reason to put a reader out of range.
    if (log.index().indexOf(keepFrom) > 0) {
      log.deleteBefore(keepFrom);
    }
  }
}

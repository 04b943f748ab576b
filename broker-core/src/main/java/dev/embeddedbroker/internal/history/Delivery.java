package dev.embeddedbroker.internal.history;

import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.protocol.Peer;
import org.jspecify.annotations.Nullable;

/** The offsets of one partition that one fetch's response carried in whole batches. */
record Delivery(Peer peer, PartitionLog log, long from, long until, boolean committedOnly) {
  record Run(long first, long last, long count) {}

  /** The records between two offsets that the consumer's application would see, if any. */
  @Nullable Run recordsIn(long start, long end) {
    long first = -1;
    long last = -1;
    long count = 0;
    for (Batch batch : log.batchesFrom(start)) {
      if (batch.baseOffset() >= end) {
        break;
      }
      if (committedOnly ? log.isCommittedData(batch) : !batch.isControl()) {
        long beforeEnd = end > batch.lastOffset() ? batch.recordCount() : batch.countBefore(end);
        long inside = beforeEnd - batch.countBefore(start);
        if (inside > 0) {
          first = count == 0 ? Math.max(start, batch.baseOffset()) : first;
          last = Math.min(end - 1, batch.lastOffset());
          count += inside;
        }
      }
    }
    return count == 0 ? null : new Run(first, last, count);
  }
}

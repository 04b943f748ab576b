package dev.embeddedbroker.internal.fetch;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.protocol.BatchList;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.FetchResponseData;

/** Reads partitions for one response, within its size limits. */
final class PartitionReader {
  private final boolean committedOnly;
  private int budget;
  private long bytesRead;

  PartitionReader(boolean committedOnly, int maxBytes) {
    this.committedOnly = committedOnly;
    this.budget = maxBytes;
  }

  static FetchResponseData.PartitionData failed(int partition, ErrorCode error) {
    return new FetchResponseData.PartitionData()
        .setPartitionIndex(partition)
        .setErrorCode(error.code())
        .setHighWatermark(-1)
        .setRecords(BatchList.EMPTY);
  }

  long bytesRead() {
    return bytesRead;
  }

  FetchResponseData.PartitionData read(Partition partition, Cursor cursor, int nodeId) {
    ErrorCode error = partition.checkLeader(nodeId, cursor.leaderEpoch);
    PartitionLog log = partition.log();
    if (error == ErrorCode.NONE
        && (cursor.offset < log.startOffset() || cursor.offset > log.endOffset())) {
      error = ErrorCode.OFFSET_OUT_OF_RANGE;
    }
    if (error != ErrorCode.NONE) {
      return failed(partition.index(), error).setAbortedTransactions(null);
    }
    long visibleEnd = committedOnly ? log.lastStableOffset() : log.endOffset();
    List<byte[]> batches = new ArrayList<>();
    long until = cursor.offset;
    long room = Math.min(budget, cursor.maxBytes);
    for (Batch batch : log.batchesFrom(cursor.offset)) {
      // The first batch goes out even when it is over the limit, or a consumer could never get past
      // it (KIP-74).
      if (batch.baseOffset() >= visibleEnd || (batch.size() > room && bytesRead > 0)) {
        break;
      }
      batches.add(batch.bytes());
      until = batch.lastOffset() + 1;
      room -= batch.size();
      budget = Math.max(0, budget - batch.size());
      bytesRead += batch.size();
    }
    return new FetchResponseData.PartitionData()
        .setPartitionIndex(partition.index())
        .setHighWatermark(log.endOffset())
        .setLastStableOffset(log.lastStableOffset())
        .setLogStartOffset(log.startOffset())
        .setAbortedTransactions(committedOnly ? aborted(log, cursor.offset, until) : null)
        .setRecords(BatchList.of(batches));
  }

  private static List<FetchResponseData.AbortedTransaction> aborted(
      PartitionLog log, long from, long until) {
    return from == until
        ? List.of()
        : log.transactions().abortedWithin(from, until).stream()
            .map(
                a ->
                    new FetchResponseData.AbortedTransaction()
                        .setProducerId(a.producerId())
                        .setFirstOffset(a.firstOffset()))
            .toList();
  }
}

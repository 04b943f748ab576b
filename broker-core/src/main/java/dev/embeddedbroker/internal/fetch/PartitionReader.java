package dev.embeddedbroker.internal.fetch;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.LeaderEpochs;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.protocol.BatchList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.jspecify.annotations.Nullable;

/** Reads partitions for one response, within its size limits. */
final class PartitionReader {
  private final Fetcher fetcher;
  private int budget;
  private boolean hasData;

  PartitionReader(Fetcher fetcher) {
    this.fetcher = fetcher;
    this.budget = fetcher.maxBytes();
  }

  static PartitionData failed(int partition, ErrorCode error) {
    return new PartitionData()
        .setPartitionIndex(partition)
        .setErrorCode(error.code())
        .setHighWatermark(-1)
        .setRecords(BatchList.EMPTY);
  }

  /** A failure that is met in the partition, rather than on the way to it. */
  static PartitionData failedToRead(int partition, ErrorCode error) {
    return failed(partition, error).setAbortedTransactions(null);
  }

  /**
   * What the fetcher must hear at once, in place of records: an error, or that its log diverges.
   */
  static @Nullable PartitionData objection(Fetcher fetcher, Partition partition, Cursor cursor) {
    ErrorCode error = fetcher.check(partition, cursor.leaderEpoch);
    if (error != ErrorCode.NONE) {
      return failedToRead(partition.index(), error);
    }
    PartitionLog log = partition.log();
    if (cursor.offset < log.startOffset() && log.bridgeFrom(cursor.offset) == null) {
      return failedToRead(partition.index(), ErrorCode.OFFSET_OUT_OF_RANGE);
    }
    if (cursor.lastFetchedEpoch != -1) {
      LeaderEpochs.End end =
          log.epochs(partition.leaderEpoch()).endOf(cursor.lastFetchedEpoch, log.endOffset());
      if (end == null) {
        return failedToRead(partition.index(), ErrorCode.OFFSET_OUT_OF_RANGE);
      }
      if (end.epoch() < cursor.lastFetchedEpoch || end.offset() < cursor.offset) {
        return withoutRecords(partition)
            .setDivergingEpoch(
                new FetchResponseData.EpochEndOffset()
                    .setEpoch(end.epoch())
                    .setEndOffset(end.offset()));
      }
    }
    return cursor.offset > log.endOffset()
        ? failedToRead(partition.index(), ErrorCode.OFFSET_OUT_OF_RANGE)
        : null;
  }

  PartitionData read(Partition partition, Cursor cursor) {
    PartitionData objection = objection(fetcher, partition, cursor);
    if (objection != null) {
      return objection;
    }
    PartitionLog log = partition.log();
    long visibleEnd = fetcher.visibleEnd(partition);
    int room = Math.min(budget, cursor.maxBytes);
    if (room < 0 && cursor.offset < visibleEnd) {
      return failedToRead(partition.index(), ErrorCode.UNKNOWN_SERVER_ERROR);
    }
    Batch bridge = log.bridgeFrom(cursor.offset);
    List<byte[]> batches = new ArrayList<>();
    long until = cursor.offset;
    long wholeUntil = until;
    for (Batch batch : bridge != null ? List.of(bridge) : log.batchesFrom(cursor.offset)) {
      if (batch.lastOffset() >= visibleEnd) {
        break;
      }
      // The first batch goes out even when it is over the limit, or a consumer could never get past
      // it (KIP-74).
      boolean whole = batch.size() <= room || !hasData;
      if (!whole && (batches.isEmpty() || room <= 0)) {
        break;
      }
      // Kafka cuts its file at the limit, so clients must cope with part of a batch at the end.
      batches.add(whole ? batch.bytes() : Arrays.copyOf(batch.bytes(), room));
      until = batch.lastOffset() + 1;
      wholeUntil = whole ? until : wholeUntil;
      room -= batch.size();
      hasData = true;
    }
    BatchList records = BatchList.of(batches, cursor.offset, wholeUntil);
    budget = (int) Math.max(0, (long) budget - records.sizeInBytes());
    return withoutRecords(partition)
        .setAbortedTransactions(fetcher.committedOnly() ? aborted(log, cursor.offset, until) : null)
        .setRecords(records);
  }

  static PartitionData withoutRecords(Partition partition) {
    PartitionLog log = partition.log();
    return new PartitionData()
        .setPartitionIndex(partition.index())
        .setHighWatermark(log.highWatermark())
        .setLastStableOffset(log.lastStableOffset())
        .setLogStartOffset(log.startOffset())
        .setAbortedTransactions(null)
        .setRecords(BatchList.EMPTY);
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

package dev.embeddedbroker.internal.log;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.EndTransactionMarker;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Builds the batches that the broker writes itself. */
public final class Batches {
  private Batches() {}

  public static byte[] plain(List<SimpleRecord> records) {
    return bytesOf(
        MemoryRecords.withRecords(Compression.NONE, records.toArray(SimpleRecord[]::new)));
  }

  /** A coordinator writes for the producer, so the batch takes no part in its sequence. */
  public static byte[] transactional(
      long producerId, short producerEpoch, List<SimpleRecord> records) {
    return bytesOf(
        MemoryRecords.withTransactionalRecords(
            Compression.NONE, producerId, producerEpoch, 0, records.toArray(SimpleRecord[]::new)));
  }

  public static byte[] marker(
      long producerId,
      short producerEpoch,
      TransactionEnd end,
      int coordinatorEpoch,
      long timestamp) {
    ControlRecordType type =
        end == TransactionEnd.COMMIT ? ControlRecordType.COMMIT : ControlRecordType.ABORT;
    return bytesOf(
        MemoryRecords.withEndTransactionMarker(
            timestamp,
            producerId,
            producerEpoch,
            new EndTransactionMarker(type, coordinatorEpoch)));
  }

  /** No records, for the offsets from {@code from} up to {@code until}, or as many as fit. */
  static byte[] empty(long from, long until, int leaderEpoch) {
    ByteBuffer batch = ByteBuffer.allocate(Batch.HEADER_SIZE);
    long lastOffset = from + Math.min(until - from, Integer.MAX_VALUE) - 1;
    DefaultRecordBatch.writeEmptyHeader(
        batch,
        RecordBatch.MAGIC_VALUE_V2,
        RecordBatch.NO_PRODUCER_ID,
        RecordBatch.NO_PRODUCER_EPOCH,
        RecordBatch.NO_SEQUENCE,
        from,
        lastOffset,
        leaderEpoch,
        TimestampType.CREATE_TIME,
        RecordBatch.NO_TIMESTAMP,
        false,
        false);
    return batch.array();
  }

  /** How the transaction that a control batch closes has ended. */
  public static TransactionEnd endOf(Batch marker) {
    ByteBuffer key = marker.decoded().iterator().next().key();
    return ControlRecordType.parse(key) == ControlRecordType.COMMIT
        ? TransactionEnd.COMMIT
        : TransactionEnd.ABORT;
  }

  public static byte[] bytesOf(MemoryRecords records) {
    byte[] bytes = new byte[records.sizeInBytes()];
    records.buffer().get(bytes);
    return bytes;
  }
}

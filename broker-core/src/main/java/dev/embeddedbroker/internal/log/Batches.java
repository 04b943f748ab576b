package dev.embeddedbroker.internal.log;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.EndTransactionMarker;
import org.apache.kafka.common.record.internal.MemoryRecords;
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

package dev.embeddedbroker.internal.log;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Iterator;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MutableRecordBatch;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/** The one batch that a producer sends for a partition. Only its framing has been checked. */
public final class ClientBatch {
  private static final int FIRST_VERSION_WITH_ZSTD = 7;

  private final Batch header;

  private ClientBatch(byte[] bytes) {
    this.header = new Batch(bytes, -1, 0);
  }

  /** Copies the batch, so that the log never holds on to a request's frame. */
  public static ClientBatch of(@Nullable BaseRecords sent, short produceVersion) {
    if (!(sent instanceof MemoryRecords records)) {
      throw new Refusal(ErrorCode.INVALID_RECORD);
    }
    try {
      Iterator<MutableRecordBatch> batches = records.batches().iterator();
      MutableRecordBatch first = hasNext(batches) ? batches.next() : null;
      if (first == null || first.magic() != RecordBatch.MAGIC_VALUE_V2) {
        throw new Refusal(ErrorCode.INVALID_RECORD);
      }
      byte[] bytes = new byte[first.sizeInBytes()];
      records.buffer().get(bytes);
      if (bytes.length < Batch.PRODUCER_EPOCH) {
        // Kafka reads the producer id before it checks the size.
        throw new Refusal(ErrorCode.UNKNOWN_SERVER_ERROR);
      }
      ClientBatch batch = new ClientBatch(bytes);
      if (produceVersion < FIRST_VERSION_WITH_ZSTD
          && batch.header.codecId() == CompressionType.ZSTD.id) {
        throw new Refusal(ErrorCode.UNSUPPORTED_COMPRESSION_TYPE);
      }
      if (hasNext(batches)) {
        throw new Refusal(ErrorCode.INVALID_RECORD);
      }
      return batch;
    } catch (CorruptRecordException e) {
      throw new Refusal(ErrorCode.CORRUPT_MESSAGE);
    }
  }

  /** Whether the records begin with a transactional batch. Refuses a frame that cannot be one. */
  public static boolean beginsTransactional(@Nullable BaseRecords sent) {
    if (!(sent instanceof MemoryRecords records)) {
      return false;
    }
    try {
      Iterator<MutableRecordBatch> batches = records.batches().iterator();
      return hasNext(batches) && batches.next().isTransactional();
    } catch (CorruptRecordException e) {
      throw new Refusal(ErrorCode.CORRUPT_MESSAGE, e.getMessage());
    }
  }

  private static boolean hasNext(Iterator<MutableRecordBatch> batches) {
    try {
      return batches.hasNext();
    } catch (IllegalArgumentException lengthOverflows) {
      // Kafka's codec adds the header's size to the declared length, and does not check the sum.
      throw new Refusal(ErrorCode.UNKNOWN_SERVER_ERROR);
    }
  }

  /** The producer's fields may be read only if this holds. */
  public boolean isTransactional() {
    return header.size() >= Batch.HEADER_SIZE && header.isTransactional();
  }

  public long producerId() {
    return header.producerId();
  }

  public short producerEpoch() {
    return header.producerEpoch();
  }

  public int baseSequence() {
    return header.baseSequence();
  }

  Batch unchecked() {
    return header;
  }
}

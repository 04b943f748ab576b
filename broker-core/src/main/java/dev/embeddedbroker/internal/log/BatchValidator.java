package dev.embeddedbroker.internal.log;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.nio.ByteBuffer;
import java.util.Iterator;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MutableRecordBatch;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.internals.BufferSupplier;

/** Checks a client's batch once, and gives it the form in which it is stored. */
public final class BatchValidator {
  private BatchValidator() {}

  /** Returns a copy of the batch, so that the log never holds on to a request's frame. */
  public static byte[] admit(MemoryRecords sent, Settings topic, long now) {
    try {
      byte[] bytes = Batches.bytesOf(sent);
      MutableRecordBatch batch = onlyBatch(bytes);
      if (bytes.length > topic.getInt("max.message.bytes")) {
        throw new Refusal(ErrorCode.MESSAGE_TOO_LARGE);
      }
      batch.ensureValid();
      if (batch.isControlBatch()
          || batch.lastOffset() - batch.baseOffset() + 1 != batch.countOrNull()) {
        throw new Refusal(ErrorCode.INVALID_RECORD);
      }
      long maxTimestamp = maxTimestamp(batch);
      if (topic.getString("message.timestamp.type").equals("LogAppendTime")) {
        batch.setMaxTimestamp(TimestampType.LOG_APPEND_TIME, now);
      } else {
        batch.setMaxTimestamp(TimestampType.CREATE_TIME, maxTimestamp);
      }
      return bytes;
    } catch (CorruptRecordException e) {
      throw new Refusal(ErrorCode.CORRUPT_MESSAGE);
    } catch (KafkaException e) {
      throw new Refusal(ErrorCode.INVALID_RECORD);
    }
  }

  private static MutableRecordBatch onlyBatch(byte[] bytes) {
    Iterator<MutableRecordBatch> batches =
        MemoryRecords.readableRecords(ByteBuffer.wrap(bytes)).batches().iterator();
    MutableRecordBatch batch = batches.hasNext() ? batches.next() : null;
    if (batch == null
        || batch.magic() != RecordBatch.MAGIC_VALUE_V2
        || batch.sizeInBytes() != bytes.length) {
      throw new Refusal(ErrorCode.INVALID_RECORD);
    }
    return batch;
  }

  private static long maxTimestamp(MutableRecordBatch batch) {
    long max = RecordBatch.NO_TIMESTAMP;
    try (var records = batch.skipKeyValueIterator(BufferSupplier.NO_CACHING)) {
      while (records.hasNext()) {
        max = Math.max(max, records.next().timestamp());
      }
    }
    return max;
  }
}

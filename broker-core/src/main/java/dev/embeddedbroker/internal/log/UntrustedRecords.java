package dev.embeddedbroker.internal.log;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.DefaultRecord;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.utils.internals.BufferSupplier;

/**
 * Walks the records of a client's batch in constant memory. Once a batch has passed, every size
 * that it declares is true, so it is safe to decode.
 */
final class UntrustedRecords {
  private UntrustedRecords() {}

  /** The records of a compressed batch come without their keys, values and headers. */
  static void scan(Batch batch, int maxRecordBytes, Consumer<Record> visitor) {
    DefaultRecordBatch decoded = (DefaultRecordBatch) batch.decoded();
    try {
      if (decoded.isCompressed()) {
        scanCompressed(batch, decoded, maxRecordBytes, visitor);
      } else {
        decoded.forEach(visitor);
      }
    } catch (InvalidRecordException | IllegalArgumentException | BufferUnderflowException e) {
      throw new Refusal(ErrorCode.INVALID_RECORD);
    } catch (IOException | RuntimeException | LinkageError e) {
      MissingCodec.throwIfCauseOf(e, decoded.compressionType());
      // Kafka has no better code for data that its codec cannot read.
      throw new Refusal(ErrorCode.UNKNOWN_SERVER_ERROR);
    }
  }

  private static void scanCompressed(
      Batch batch, DefaultRecordBatch decoded, int maxRecordBytes, Consumer<Record> visitor)
      throws IOException {
    if (decoded.compressionType() == CompressionType.SNAPPY) {
      SnappyFrames.requireHonestSizes(
          ByteBuffer.wrap(batch.bytes()).position(Batch.HEADER_SIZE).slice());
    }
    Long logAppendTime =
        decoded.timestampType() == TimestampType.LOG_APPEND_TIME ? batch.maxTimestamp() : null;
    try (Counting input = new Counting(decoded.recordInputStream(BufferSupplier.NO_CACHING))) {
      for (int left = batch.recordCount(); left > 0; left--) {
        input.count = 0;
        Record record =
            DefaultRecord.readPartiallyFrom(
                input,
                0,
                decoded.baseTimestamp(),
                batch.baseSequence(),
                logAppendTime,
                maxRecordBytes);
        if (input.count != record.sizeInBytes()) {
          throw new InvalidRecordException("The record's size is not what it declares");
        }
        visitor.accept(record);
      }
      if (input.read() != -1) {
        throw new InvalidRecordException("The batch holds more records than it declares");
      }
    }
  }

  private static final class Counting extends FilterInputStream {
    long count;

    Counting(InputStream input) {
      super(input);
    }

    @Override
    public int read() throws IOException {
      int next = in.read();
      count += next < 0 ? 0 : 1;
      return next;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int read = in.read(into, offset, length);
      count += Math.max(read, 0);
      return read;
    }

    @Override
    public long skip(long length) throws IOException {
      long skipped = in.skip(length);
      count += skipped;
      return skipped;
    }
  }
}

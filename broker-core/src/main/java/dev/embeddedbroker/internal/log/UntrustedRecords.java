package dev.embeddedbroker.internal.log;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.config.Limit;
import dev.embeddedbroker.internal.config.Limits;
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
  static void scan(Batch batch, int maxRecordBytes, Limits limits, Consumer<Record> visitor) {
    DefaultRecordBatch decoded = (DefaultRecordBatch) batch.decoded();
    try {
      if (decoded.isCompressed()) {
        scanCompressed(batch, decoded, maxRecordBytes, limits, visitor);
      } else {
        decoded.forEach(visitor);
      }
    } catch (Refusal overLimit) {
      throw overLimit;
    } catch (InvalidRecordException | IllegalArgumentException | BufferUnderflowException e) {
      throw new Refusal(ErrorCode.INVALID_RECORD);
    } catch (IOException | RuntimeException | LinkageError e) {
      MissingCodec.throwIfCauseOf(e, decoded.compressionType());
      // Kafka has no better code for data that its codec cannot read.
      throw new Refusal(ErrorCode.UNKNOWN_SERVER_ERROR);
    }
  }

  private static void scanCompressed(
      Batch batch,
      DefaultRecordBatch decoded,
      int maxRecordBytes,
      Limits limits,
      Consumer<Record> visitor)
      throws IOException {
    if (decoded.compressionType() == CompressionType.SNAPPY) {
      SnappyFrames.requireHonestSizes(
          ByteBuffer.wrap(batch.bytes()).position(Batch.HEADER_SIZE).slice());
    }
    Long logAppendTime =
        decoded.timestampType() == TimestampType.LOG_APPEND_TIME ? batch.maxTimestamp() : null;
    try (Counting input =
        new Counting(decoded.recordInputStream(BufferSupplier.NO_CACHING), limits)) {
      for (int left = batch.recordCount(); left > 0; left--) {
        long start = input.count;
        input.singleBytes = 0;
        Record record =
            DefaultRecord.readPartiallyFrom(
                input,
                0,
                decoded.baseTimestamp(),
                batch.baseSequence(),
                logAppendTime,
                maxRecordBytes);
        if (input.count - start != record.sizeInBytes()) {
          throw new InvalidRecordException("The record's size is not what it declares");
        }
        visitor.accept(record);
      }
      if (input.read() != -1) {
        throw new InvalidRecordException("The batch holds more records than it declares");
      }
    }
  }

  /** Recompression, compaction and inspection decode what passes here, in the user's heap. */
  private static final class Counting extends FilterInputStream {
    private final Limits limits;
    private final long maxBytes;
    private final long maxFields;
    long count;
    // Lengths are read a byte at a time, so this bounds the number of a record's headers.
    long singleBytes;

    Counting(InputStream input, Limits limits) {
      super(input);
      this.limits = limits;
      maxBytes = limits.of(Limit.DECOMPRESSED_BATCH_BYTES);
      maxFields = limits.of(Limit.REQUEST_FIELDS);
    }

    private void add(long bytes) {
      count += bytes;
      if (count > maxBytes) {
        throw limits.refusal(
            Limit.DECOMPRESSED_BATCH_BYTES, "The batch is too large when decompressed");
      }
    }

    @Override
    public int read() throws IOException {
      int next = in.read();
      add(next < 0 ? 0 : 1);
      if (++singleBytes > maxFields) {
        throw limits.refusal(Limit.REQUEST_FIELDS, "A record has too many headers");
      }
      return next;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int read = in.read(into, offset, length);
      add(Math.max(read, 0));
      return read;
    }

    @Override
    public long skip(long length) throws IOException {
      // Never far past the limit, so that a bomb costs no more time than the largest honest batch.
      long skipped = in.skip(length - 1 > maxBytes - count ? maxBytes - count + 1 : length);
      add(skipped);
      return skipped;
    }
  }
}

package dev.embeddedbroker.internal.log;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.DefaultRecord;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.internals.ByteBufferOutputStream;

/**
 * Writes records under the header of an existing batch. Kafka's own builder will not do: it throws
 * on oddities that Kafka lets into a log, such as a negative timestamp.
 */
final class BatchRewriter implements AutoCloseable {
  private final Batch original;
  private final ByteBufferOutputStream bytes;
  private final DataOutputStream records;
  private int attributes;
  private long baseTimestamp;
  private long maxTimestamp = RecordBatch.NO_TIMESTAMP;
  private int count;

  BatchRewriter(Batch original, Compression compression) {
    this.original = original;
    attributes = (original.attributes() & ~Batch.CODEC) | compression.type().id;
    baseTimestamp = original.baseTimestamp();
    bytes = new ByteBufferOutputStream(original.size());
    bytes.write(original.bytes(), 0, Batch.HEADER_SIZE);
    records = new DataOutputStream(compression.wrapForOutput(bytes, RecordBatch.MAGIC_VALUE_V2));
  }

  /**
   * Sets when tombstones may go (KIP-534). It takes the base timestamp's place, so call it first.
   */
  void setDeleteHorizon(long time) {
    attributes |= Batch.HAS_DELETE_HORIZON;
    baseTimestamp = time;
  }

  void add(int offsetDelta, Record record) {
    try {
      DefaultRecord.writeTo(
          records,
          offsetDelta,
          record.timestamp() - baseTimestamp,
          record.key(),
          record.value(),
          record.headers());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    maxTimestamp = Math.max(maxTimestamp, record.timestamp());
    count++;
  }

  int count() {
    return count;
  }

  /** Leaves out what the codec still holds. */
  int sizeSoFar() {
    return bytes.position();
  }

  @Override
  public void close() {
    try {
      records.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The new batch, once this is closed. It spans the same offsets, even with no record left. */
  Batch result() {
    boolean empty = count == 0;
    ByteBuffer batch =
        ByteBuffer.wrap(
            Arrays.copyOf(bytes.buffer().array(), empty ? Batch.HEADER_SIZE : bytes.position()));
    batch
        .putInt(Batch.LENGTH, batch.limit() - Batch.LEADER_EPOCH)
        .putShort(Batch.ATTRIBUTES, (short) (empty ? attributes & ~Batch.CODEC : attributes))
        .putLong(Batch.BASE_TIMESTAMP, baseTimestamp)
        .putLong(Batch.MAX_TIMESTAMP, empty ? original.maxTimestamp() : maxTimestamp)
        .putInt(Batch.RECORD_COUNT, count);
    CRC32C checksum = new CRC32C();
    checksum.update(batch.array(), Batch.ATTRIBUTES, batch.limit() - Batch.ATTRIBUTES);
    return original.withBytes(batch.putInt(Batch.CHECKSUM, (int) checksum.getValue()).array());
  }
}

package dev.embeddedbroker.internal.log;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MutableRecordBatch;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.utils.internals.BufferSupplier;

/** One stored record batch: its bytes as they go on the wire, and when it arrived. */
public final class Batch {
  // Positions in the header of a batch of magic 2.
  static final int HEADER_SIZE = 61;
  static final int LENGTH = 8;
  static final int LEADER_EPOCH = 12;
  static final int CHECKSUM = 17;
  static final int ATTRIBUTES = 21;
  private static final int LAST_OFFSET_DELTA = 23;
  static final int BASE_TIMESTAMP = 27;
  static final int MAX_TIMESTAMP = 35;
  private static final int PRODUCER_ID = 43;
  static final int PRODUCER_EPOCH = 51;
  private static final int BASE_SEQUENCE = 53;
  static final int RECORD_COUNT = 57;
  // Bits of the attributes.
  static final int CODEC = 0x07;
  private static final int TRANSACTIONAL = 0x10;
  private static final int CONTROL = 0x20;
  static final int HAS_DELETE_HORIZON = 0x40;

  private final byte[] bytes;
  private final long arrival;
  private final long clockOffset;
  private long storedAt;
  private boolean agesFromStoring;

  // Running totals, which BatchIndex keeps.
  long position;
  long maxTimestampSoFar;
  long committedBefore;

  public Batch(byte[] bytes, long arrival, long clockOffset) {
    this.bytes = bytes;
    this.arrival = arrival;
    this.clockOffset = clockOffset;
  }

  /** The stored array itself. It never changes once it is in a log, so any thread may read it. */
  public byte[] bytes() {
    return bytes;
  }

  public int size() {
    return bytes.length;
  }

  /** Its place in the order of all appends to the cluster. */
  public long arrival() {
    return arrival;
  }

  /** How far ahead the broker's clock was of the producer's when the batch arrived. */
  public long clockOffset() {
    return clockOffset;
  }

  /** The broker's time when the batch was appended. */
  public long storedAt() {
    return storedAt;
  }

  /**
   * For a fixture, whose timestamps tell when it was captured and not how long it has been kept.
   */
  public void ageFromStoring() {
    agesFromStoring = true;
  }

  /**
   * Its timestamp on the broker's clock, from which it ages. A producer on real time is behind that
   * clock by the offset; one that follows the broker's clock, and the broker itself, are not.
   */
  long bornAt() {
    long timestamp = maxTimestamp();
    if (timestamp < 0 || agesFromStoring) {
      return storedAt;
    }
    return timestamp >= storedAt ? timestamp : Math.min(timestamp + clockOffset, storedAt);
  }

  public long baseOffset() {
    return header().getLong(0);
  }

  public long lastOffset() {
    return baseOffset() + lastOffsetDelta();
  }

  public int leaderEpoch() {
    return header().getInt(LEADER_EPOCH);
  }

  public long maxTimestamp() {
    return header().getLong(MAX_TIMESTAMP);
  }

  public long producerId() {
    return header().getLong(PRODUCER_ID);
  }

  public short producerEpoch() {
    return header().getShort(PRODUCER_EPOCH);
  }

  public int baseSequence() {
    return header().getInt(BASE_SEQUENCE);
  }

  public int lastSequence() {
    return (baseSequence() + lastOffsetDelta()) & Integer.MAX_VALUE;
  }

  public int recordCount() {
    return header().getInt(RECORD_COUNT);
  }

  public boolean isTransactional() {
    return (attributes() & TRANSACTIONAL) != 0;
  }

  public boolean isControl() {
    return (attributes() & CONTROL) != 0;
  }

  /** A view through which Kafka's codec reads the records. */
  public MutableRecordBatch decoded() {
    return MemoryRecords.readableRecords(ByteBuffer.wrap(bytes)).batches().iterator().next();
  }

  /** Decodes the records one at a time, so a large compressed batch is never in memory whole. */
  public void forEachRecord(Consumer<Record> visitor) {
    MutableRecordBatch decoded = decoded();
    try (var records = decoded.streamingIterator(BufferSupplier.NO_CACHING)) {
      records.forEachRemaining(visitor);
    } catch (KafkaException | LinkageError e) {
      MissingCodec.throwIfCauseOf(e, decoded.compressionType());
      throw e;
    }
  }

  /** Counts its records below an offset, which is at most its last. */
  public long countBefore(long offset) {
    if (offset <= baseOffset()) {
      return 0;
    }
    if (recordCount() == lastOffsetDelta() + 1) {
      return offset - baseOffset();
    }
    LongAdder count = new LongAdder();
    forEachRecord(record -> count.add(record.offset() < offset ? 1 : 0));
    return count.sum();
  }

  short attributes() {
    return header().getShort(ATTRIBUTES);
  }

  int codecId() {
    return attributes() & CODEC;
  }

  long baseTimestamp() {
    return header().getLong(BASE_TIMESTAMP);
  }

  boolean hasDeleteHorizon() {
    return (attributes() & HAS_DELETE_HORIZON) != 0;
  }

  /** From when compaction may remove its tombstones, or its marker. */
  long deleteHorizon() {
    return hasDeleteHorizon() ? baseTimestamp() : Long.MAX_VALUE;
  }

  /** The same arrival, with other records. */
  Batch withBytes(byte[] rewritten) {
    Batch batch = new Batch(rewritten, arrival, clockOffset);
    batch.storedAt = storedAt;
    batch.agesFromStoring = agesFromStoring;
    return batch;
  }

  /** Neither the offset nor the epoch is covered by the checksum. */
  void stamp(long baseOffset, int leaderEpoch, long now) {
    storedAt = now;
    header().putLong(0, baseOffset).putInt(LEADER_EPOCH, leaderEpoch);
  }

  private int lastOffsetDelta() {
    return header().getInt(LAST_OFFSET_DELTA);
  }

  private ByteBuffer header() {
    return ByteBuffer.wrap(bytes);
  }
}

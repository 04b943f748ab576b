package dev.embeddedbroker.internal.log;

import java.nio.ByteBuffer;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MutableRecordBatch;

/** One stored record batch: its bytes as they go on the wire, and when it arrived. */
public final class Batch {
  // Positions in the header of a batch of magic 2.
  static final int HEADER_SIZE = 61;
  static final int LEADER_EPOCH = 12;
  private static final int ATTRIBUTES = 21;
  private static final int LAST_OFFSET_DELTA = 23;
  private static final int MAX_TIMESTAMP = 35;
  private static final int PRODUCER_ID = 43;
  private static final int PRODUCER_EPOCH = 51;
  private static final int BASE_SEQUENCE = 53;
  private static final int RECORD_COUNT = 57;
  private static final int TRANSACTIONAL = 0x10;
  private static final int CONTROL = 0x20;

  private final byte[] bytes;
  private final long arrival;
  private final long clockOffset;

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
    return (header().getShort(ATTRIBUTES) & TRANSACTIONAL) != 0;
  }

  public boolean isControl() {
    return (header().getShort(ATTRIBUTES) & CONTROL) != 0;
  }

  /** A view through which Kafka's codec reads the records. */
  public MutableRecordBatch decoded() {
    return MemoryRecords.readableRecords(ByteBuffer.wrap(bytes)).batches().iterator().next();
  }

  /** Neither field is covered by the checksum. */
  void stamp(long baseOffset, int leaderEpoch) {
    header().putLong(0, baseOffset).putInt(LEADER_EPOCH, leaderEpoch);
  }

  private int lastOffsetDelta() {
    return header().getInt(LAST_OFFSET_DELTA);
  }

  private ByteBuffer header() {
    return ByteBuffer.wrap(bytes);
  }
}

package dev.embeddedbroker.compat.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** The bytes of a batch that a script produces, which it may damage first. */
final class SentBatch {
  static final int LENGTH = 8;
  static final int LEADER_EPOCH = 12;
  static final int MAGIC = 16;
  static final int ATTRIBUTES = 21;
  static final int LAST_OFFSET_DELTA = 23;
  static final int MAX_TIMESTAMP = 35;
  static final int PRODUCER_ID = 43;
  static final int RECORD_COUNT = 57;
  static final int FIRST_RECORD = 61;

  private final ByteBuffer bytes;

  private SentBatch(ByteBuffer bytes) {
    this.bytes = ByteBuffer.allocate(bytes.remaining()).put(bytes).flip();
  }

  static SentBatch of(String... values) {
    return of(
        CompressionType.NONE,
        Stream.of(values).map(value -> record(0, "k", value)).toArray(SimpleRecord[]::new));
  }

  static SentBatch of(CompressionType codec, SimpleRecord... records) {
    return of(MemoryRecords.withRecords(Compression.of(codec).build(), records));
  }

  static SentBatch of(MemoryRecords records) {
    return new SentBatch(records.buffer());
  }

  /** One record for each time, given in milliseconds after {@link Wire#BASE_TIME}. */
  static SentBatch at(CompressionType codec, long... times) {
    return of(
        codec,
        LongStream.of(times).mapToObj(time -> record(time, "k", "v")).toArray(SimpleRecord[]::new));
  }

  static SentBatch ofSize(int size) {
    int overhead = of("x".repeat(size - 80)).bytes.limit() - (size - 80);
    SentBatch batch = of("x".repeat(size - overhead));
    assertThat(batch.bytes.limit()).isEqualTo(size);
    return batch;
  }

  static SentBatch idempotent(long producerId, int epoch, int sequence) {
    return of(
        MemoryRecords.withIdempotentRecords(
            Compression.NONE, producerId, (short) epoch, sequence, record(sequence, "k", "v")));
  }

  static SimpleRecord record(long time, String key, String value) {
    return new SimpleRecord(Wire.BASE_TIME + time, utf8(key), utf8(value));
  }

  /** Changes the bytes, and then makes the checksum right again. */
  SentBatch edit(java.util.function.Consumer<ByteBuffer> change) {
    change.accept(bytes);
    CRC32C checksum = new CRC32C();
    checksum.update(bytes.array(), ATTRIBUTES, bytes.limit() - ATTRIBUTES);
    bytes.putInt(MAGIC + 1, (int) checksum.getValue());
    return this;
  }

  SentBatch damage(java.util.function.Consumer<ByteBuffer> change) {
    change.accept(bytes);
    return this;
  }

  SentBatch followedBy(SentBatch more) {
    return new SentBatch(
        ByteBuffer.allocate(bytes.limit() + more.bytes.limit())
            .put(bytes.duplicate())
            .put(more.bytes.duplicate())
            .flip());
  }

  MemoryRecords records() {
    return MemoryRecords.readableRecords(bytes.duplicate());
  }

  private static byte[] utf8(String text) {
    return text == null ? null : text.getBytes(StandardCharsets.UTF_8);
  }
}

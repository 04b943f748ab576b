package dev.embeddedbroker.internal.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.BrokerTime;
import dev.embeddedbroker.internal.time.ManualTime;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32C;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.utils.internals.ByteBufferOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BatchValidatorTest {
  private final BrokerTime time = new ManualTime().brokerTime();
  private final Configs configs = new Configs(Map.of(), 1, false);

  @Test
  void recordThatDeclaresMoreThanItHoldsIsRefused() throws IOException {
    var bytes = new ByteBufferOutputStream(100);
    try (OutputStream gzip = Compression.gzip().build().wrapForOutput(bytes, (byte) 2)) {
      // A length of 2^20, then a record with no key, value or headers.
      gzip.write(new byte[] {-128, -128, -128, 1, 0, 0, 0, 1, 1, 0});
    }
    byte[] batch =
        withBody(CompressionType.GZIP, Arrays.copyOf(bytes.buffer().array(), bytes.position()));

    assertThat(errorOf(batch)).isEqualTo(ErrorCode.INVALID_RECORD);
  }

  @Test
  void nullRecordsAreInvalid() {
    assertThat(ClientBatch.beginsTransactional(null)).isFalse();
    assertThat(catchThrowableOfType(Refusal.class, () -> ClientBatch.of(null, (short) 13)).error())
        .isEqualTo(ErrorCode.INVALID_RECORD);
  }

  @Test
  void snappySizesAreCheckedBeforeTheyAreAllocated() {
    byte[] twoGigabytes = {-1, -1, -1, -1, 7, 0, 0};
    byte[] header = {-126, 'S', 'N', 'A', 'P', 'P', 'Y', 0, 0, 0, 0, 1, 0, 0, 0, 1};
    for (ByteBuffer body :
        List.of(
            ByteBuffer.wrap(twoGigabytes),
            ByteBuffer.allocate(27).put(header).putInt(7).put(twoGigabytes),
            ByteBuffer.allocate(27).put(header).putInt(500_000_000))) {
      assertThatIOException().isThrownBy(() -> SnappyFrames.requireHonestSizes(body.clear()));
      assertThat(errorOf(withBody(CompressionType.SNAPPY, body.array())))
          .isEqualTo(ErrorCode.UNKNOWN_SERVER_ERROR);
    }
  }

  @ParameterizedTest
  @EnumSource(CompressionType.class)
  void highlyCompressibleDataIsAccepted(CompressionType codec) {
    var record = new SimpleRecord(time.now(), new byte[1_000_000]);
    assertThat(
            errorOf(
                Batches.bytesOf(MemoryRecords.withRecords(Compression.of(codec).build(), record))))
        .isEqualTo(ErrorCode.NONE);
  }

  @ParameterizedTest
  @EnumSource(CompressionType.class)
  void damagedRecordsAreRefusedOrElseCanBeRead(CompressionType codec) {
    configs.setTopicOverrides("t", Map.of("compression.type", "gzip"));
    byte[] whole = sample(codec);
    Set<ErrorCode> outcomes = EnumSet.noneOf(ErrorCode.class);
    for (int bit = 0; bit < (whole.length - Batch.HEADER_SIZE) * 8; bit++) {
      byte[] body = Arrays.copyOfRange(whole, Batch.HEADER_SIZE, whole.length);
      body[bit / 8] ^= (byte) (1 << (bit % 8));
      outcomes.add(errorOf(withBody(codec, body)));
    }
    assertThat(outcomes).containsAnyOf(ErrorCode.INVALID_RECORD, ErrorCode.UNKNOWN_SERVER_ERROR);
  }

  private ErrorCode errorOf(byte[] sent) {
    try {
      ClientBatch batch =
          ClientBatch.of(MemoryRecords.readableRecords(ByteBuffer.wrap(sent)), (short) 13);
      Batch stored =
          new Batch(
              BatchValidator.admit(
                  batch, new PartitionId("t", 0), configs.topic("t"), time, configs.limits()),
              0,
              0);
      stored.decoded().ensureValid();
      assertThat(stored.decoded()).hasSize(1);
      return ErrorCode.NONE;
    } catch (Refusal refusal) {
      return refusal.error();
    } catch (RejectedRecords rejected) {
      return rejected.error();
    }
  }

  private byte[] sample(CompressionType codec) {
    RecordHeader[] headers = {new RecordHeader("h", new byte[2])};
    var record = new SimpleRecord(time.now(), new byte[3], new byte[20], headers);
    return Batches.bytesOf(MemoryRecords.withRecords(Compression.of(codec).build(), record));
  }

  private byte[] withBody(CompressionType codec, byte[] body) {
    ByteBuffer batch = ByteBuffer.allocate(Batch.HEADER_SIZE + body.length);
    batch
        .put(sample(codec), 0, Batch.HEADER_SIZE)
        .put(body)
        .putInt(Batch.LENGTH, batch.limit() - 12);
    CRC32C checksum = new CRC32C();
    checksum.update(batch.array(), Batch.ATTRIBUTES, batch.limit() - Batch.ATTRIBUTES);
    return batch.putInt(Batch.CHECKSUM, (int) checksum.getValue()).array();
  }
}

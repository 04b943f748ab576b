package dev.embeddedbroker.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingTest {
  private final Random random = new Random(1);

  @ParameterizedTest
  @ValueSource(shorts = {4, 12, 17})
  void piecesOfAFetchJoinToWhatKafkaWrites(short version) {
    byte[] large = bytes(20_000);
    List<List<byte[]>> partitions =
        List.of(
            List.of(large, bytes(9_000)), List.of(bytes(70)), List.of(), List.of(bytes(30_000)));

    List<ByteBuffer> pieces =
        Encoding.responseFrame(7, false, fetched(partitions, BatchList::of), version);

    ByteBuffer frame = ByteBuffer.allocate(100_000);
    pieces.forEach(frame::put);
    frame.flip();
    assertThat(frame.getInt()).isEqualTo(frame.remaining());
    assertThat(frame.getInt()).isEqualTo(7);
    assertThat(frame)
        .isEqualTo(
            MessageUtil.toByteBufferAccessor(fetched(partitions, EncodingTest::joined), version)
                .buffer());
    assertThat(pieces).anyMatch(piece -> piece.array() == large);
  }

  private byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }

  private static FetchResponseData fetched(
      List<List<byte[]>> partitions, Function<List<byte[]>, BaseRecords> records) {
    FetchResponseData.FetchableTopicResponse topic = new FetchResponseData.FetchableTopicResponse();
    partitions.forEach(
        batches ->
            topic
                .partitions()
                .add(new FetchResponseData.PartitionData().setRecords(records.apply(batches))));
    return new FetchResponseData().setResponses(List.of(topic));
  }

  private static BaseRecords joined(List<byte[]> batches) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    batches.forEach(all::writeBytes);
    return MemoryRecords.readableRecords(ByteBuffer.wrap(all.toByteArray()));
  }
}

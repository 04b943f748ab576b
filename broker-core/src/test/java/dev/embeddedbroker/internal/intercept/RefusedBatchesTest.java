package dev.embeddedbroker.internal.intercept;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.ErrorCode;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;

class RefusedBatchesTest {
  private final RefusedBatches refused = new RefusedBatches();

  @Test
  void producerThatHasGivenARefusedBatchUpIsNotRefusedForEver() {
    refused.add(batch(0), ErrorCode.MESSAGE_TOO_LARGE);
    for (int sequence = 1; sequence <= 4; sequence++) {
      assertThat(refused.errorFor(batch(sequence))).contains(ErrorCode.MESSAGE_TOO_LARGE);
      refused.add(batch(sequence), ErrorCode.MESSAGE_TOO_LARGE);
    }
    assertThat(refused.errorFor(batch(1))).isEmpty();
  }

  private static ProduceRequestData batch(int sequence) {
    var records =
        MemoryRecords.withIdempotentRecords(
            Compression.NONE, 7, (short) 0, sequence, new SimpleRecord(new byte[1]));
    var request = new ProduceRequestData();
    request
        .topicData()
        .add(
            new ProduceRequestData.TopicProduceData()
                .setName("invoices")
                .setPartitionData(
                    List.of(new ProduceRequestData.PartitionProduceData().setRecords(records))));
    return request;
  }
}

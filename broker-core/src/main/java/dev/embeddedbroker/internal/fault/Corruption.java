package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.protocol.BatchList;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.message.FetchResponseData;

/** Flips bits in a copy of the first batch of records in a fetch's response. */
final class Corruption extends Effect {
  Corruption() {
    super("corrupt a batch");
  }

  @Override
  void strike(Passage passage, Rule rule) {
    if (!(passage.response() instanceof FetchResponseData response)) {
      return;
    }
    Cluster cluster = passage.stage().domain().cluster();
    for (FetchResponseData.FetchableTopicResponse topic : response.responses()) {
      String name = Layout.topicName(topic.topic(), topic.topicId(), cluster);
      for (FetchResponseData.PartitionData data : topic.partitions()) {
        PartitionId id = new PartitionId(name, data.partitionIndex());
        if (passage.partitionsFor(rule).contains(id) && corrupt(data)) {
          passage.hitBy(rule);
          passage.take(Set.of(id), UnaryOperator.identity());
          return;
        }
      }
    }
  }

  private static boolean corrupt(FetchResponseData.PartitionData data) {
    if (!(data.records() instanceof BatchList records)) {
      return false;
    }
    List<byte[]> batches = new ArrayList<>(records.batches());
    for (int i = 0; i < batches.size(); i++) {
      Batch batch = new Batch(batches.get(i), 0, 0);
      if (batch.recordCount() > 0 && !batch.isControl()) {
        byte[] copy = batch.bytes().clone();
        copy[copy.length - 1] ^= (byte) 0xFF;
        batches.set(i, copy);
        data.setRecords(BatchList.of(batches));
        return true;
      }
    }
    return false;
  }
}

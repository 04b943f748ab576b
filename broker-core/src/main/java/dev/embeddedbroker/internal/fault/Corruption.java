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
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.jspecify.annotations.Nullable;

/** Flips bits in a copy of the first batch of records in a fetch's response. */
final class Corruption extends Effect {
  Corruption() {
    super("corrupt a batch");
  }

  @Override
  void strike(Passage passage, Rule rule) {
    Cluster cluster = passage.stage().domain().cluster();
    if (passage.response() instanceof FetchResponseData response) {
      for (var topic : response.responses()) {
        String name = cluster.topicName(topic.topic(), topic.topicId());
        for (var data : topic.partitions()) {
          if (strike(
              passage,
              rule,
              new PartitionId(name, data.partitionIndex()),
              data.records(),
              data::setRecords)) {
            return;
          }
        }
      }
    } else if (passage.response() instanceof ShareFetchResponseData response) {
      for (var topic : response.responses()) {
        String name = cluster.topicName("", topic.topicId());
        for (var data : topic.partitions()) {
          if (strike(
              passage,
              rule,
              new PartitionId(name, data.partitionIndex()),
              data.records(),
              data::setRecords)) {
            return;
          }
        }
      }
    }
  }

  private static boolean strike(
      Passage passage,
      Rule rule,
      PartitionId id,
      @Nullable BaseRecords records,
      java.util.function.Consumer<BatchList> replace) {
    if (!(records instanceof BatchList list) || !passage.partitionsFor(rule).contains(id)) {
      return false;
    }
    List<byte[]> batches = new ArrayList<>(list.batches());
    for (int i = 0; i < batches.size(); i++) {
      Batch batch = new Batch(batches.get(i), 0, 0);
      if (batch.recordCount() > 0 && !batch.isControl()) {
        byte[] copy = batch.bytes().clone();
        copy[copy.length - 1] ^= (byte) 0xFF;
        batches.set(i, copy);
        replace.accept(BatchList.of(batches));
        passage.hitBy(rule);
        passage.take(Set.of(id), UnaryOperator.identity());
        return true;
      }
    }
    return false;
  }
}

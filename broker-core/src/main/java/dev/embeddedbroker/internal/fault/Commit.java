package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.Cluster;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** What the two requests that commit offsets have in common. */
public record Commit(String groupId, String memberId, Map<PartitionId, Long> offsets) {

  /** Returns null for any other request. */
  public static @Nullable Commit of(ApiMessage request, Cluster cluster) {
    Map<PartitionId, Long> offsets = new HashMap<>();
    if (request instanceof OffsetCommitRequestData commit) {
      for (var topic : commit.topics()) {
        String name = cluster.topicName(topic.name(), topic.topicId());
        topic
            .partitions()
            .forEach(
                p -> offsets.put(new PartitionId(name, p.partitionIndex()), p.committedOffset()));
      }
      return new Commit(commit.groupId(), commit.memberId(), offsets);
    }
    if (request instanceof TxnOffsetCommitRequestData commit) {
      for (var topic : commit.topics()) {
        String name = cluster.topicName(topic.name(), topic.topicId());
        topic
            .partitions()
            .forEach(
                p -> offsets.put(new PartitionId(name, p.partitionIndex()), p.committedOffset()));
      }
      return new Commit(commit.groupId(), commit.memberId(), offsets);
    }
    return null;
  }
}

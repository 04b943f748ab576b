package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.ApiMessage;

/** Answers Metadata with the topics and leaders as they were when the fault was made. */
final class StaleMetadata extends Effect {
  private final Map<String, List<MetadataResponseData.MetadataResponsePartition>> before =
      new HashMap<>();

  StaleMetadata(Cluster cluster) {
    super("serve stale metadata");
    for (ClusterTopic topic : cluster.topics()) {
      before.put(
          topic.name(),
          topic.partitions().stream()
              .map(
                  partition ->
                      new MetadataResponseData.MetadataResponsePartition()
                          .setErrorCode(
                              partition.leader() == Partition.NO_LEADER
                                  ? ErrorCode.LEADER_NOT_AVAILABLE.code()
                                  : 0)
                          .setPartitionIndex(partition.index())
                          .setLeaderId(partition.leader())
                          .setLeaderEpoch(partition.leaderEpoch())
                          .setReplicaNodes(partition.replicas())
                          .setIsrNodes(partition.inSyncReplicas())
                          .setOfflineReplicas(cluster.offlineReplicas(partition)))
              .toList());
    }
  }

  @Override
  void strike(Passage passage, Rule rule) {
    boolean asksForAll = passage.call().subject().topics().isEmpty();
    if (passage.response() instanceof MetadataResponseData response
        ? age(response, asksForAll)
        : passage.response() instanceof DescribeTopicPartitionsResponseData described
            && age(described)) {
      passage.hitBy(rule);
    }
  }

  private boolean age(DescribeTopicPartitionsResponseData response) {
    ApiMessage fresh = response.duplicate();
    for (var topic : response.topics()) {
      var partitions = before.get(topic.name());
      if (topic.errorCode() == 0 && partitions == null) {
        topic
            .setErrorCode(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION.code())
            .setPartitions(List.of())
            .setTopicId(Uuid.ZERO_UUID);
      } else if (partitions != null) {
        topic.setPartitions(
            topic.partitions().stream()
                .filter(each -> each.partitionIndex() < partitions.size())
                .toList());
        for (var each : topic.partitions()) {
          var old = partitions.get(each.partitionIndex());
          each.setLeaderId(old.leaderId())
              .setLeaderEpoch(old.leaderEpoch())
              .setReplicaNodes(old.replicaNodes())
              .setIsrNodes(old.isrNodes());
        }
      }
    }
    return !fresh.equals(response);
  }

  private boolean age(MetadataResponseData response, boolean asksForAll) {
    boolean differs = false;
    for (MetadataResponseData.MetadataResponseTopic topic : List.copyOf(response.topics())) {
      var partitions = before.get(topic.name());
      if (topic.errorCode() != 0 || topic.partitions().equals(partitions)) {
        continue;
      }
      differs = true;
      if (partitions != null) {
        topic.setPartitions(partitions);
      } else if (asksForAll) {
        response.topics().remove(topic);
      } else {
        topic
            .setErrorCode(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION.code())
            .setPartitions(List.of())
            .setTopicId(Uuid.ZERO_UUID);
      }
    }
    return differs;
  }
}

package dev.embeddedbroker.internal.fetch.share;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.group.share.Delivery;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.protocol.BatchList;
import dev.embeddedbroker.internal.protocol.Peer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.common.message.ShareFetchResponseData.PartitionData;

/** Builds the response to a ShareFetch. */
final class ShareAnswer {
  private final Map<PartitionKey, PartitionData> partitions = new LinkedHashMap<>();
  private final ShareFetchResponseData response = new ShareFetchResponseData();
  private final Cluster cluster;

  private final Peer peer;

  ShareAnswer(Cluster cluster, Peer peer) {
    this.peer = peer;
    this.cluster = cluster;
  }

  void deliver(PartitionKey key, Delivery delivery) {
    entry(key)
        .setRecords(BatchList.of(delivery.batches().stream().map(Batch::bytes).toList()))
        .setAcquiredRecords(
            delivery.ranges().stream()
                .map(
                    range ->
                        new ShareFetchResponseData.AcquiredRecords()
                            .setFirstOffset(range.first())
                            .setLastOffset(range.last())
                            .setDeliveryCount((short) range.count()))
                .toList());
  }

  void refuse(PartitionKey key, ErrorCode error) {
    PartitionData data = entry(key).setErrorCode(error.code());
    ClusterTopic topic = cluster.topic(key.topicId());
    Partition partition = topic == null ? null : topic.partition(key.index());
    if (partition != null
        && (error == ErrorCode.NOT_LEADER_OR_FOLLOWER || error == ErrorCode.FENCED_LEADER_EPOCH)) {
      data.currentLeader().setLeaderId(partition.leader()).setLeaderEpoch(partition.leaderEpoch());
      ClusterNode leader = cluster.node(partition.leader());
      if (leader != null && response.nodeEndpoints().find(leader.id()) == null) {
        response
            .nodeEndpoints()
            .add(
                new ShareFetchResponseData.NodeEndpoint()
                    .setNodeId(leader.id())
                    .setHost(leader.addressFor(peer).host())
                    .setPort(leader.addressFor(peer).port())
                    .setRack(leader.rack()));
      }
    }
  }

  /**
   * Leaves out what the session's member knows already: that a partition is fine, and has nothing.
   */
  void keepOnlyNews(ShareSession session) {
    partitions
        .entrySet()
        .removeIf(
            entry -> {
              PartitionData data = entry.getValue();
              if (data.errorCode() != 0) {
                session.unreported.add(entry.getKey());
                return false;
              }
              return !session.unreported.remove(entry.getKey()) && data.acquiredRecords().isEmpty();
            });
  }

  ShareFetchResponseData finish(
      Map<PartitionKey, Acknowledgements.Verdict> verdicts, int lockMillis) {
    verdicts.forEach(
        (key, verdict) ->
            entry(key)
                .setAcknowledgeErrorCode(verdict.error().code())
                .setAcknowledgeErrorMessage(verdict.message()));
    partitions.forEach(
        (key, data) -> {
          var topic = response.responses().find(key.topicId());
          if (topic == null) {
            topic =
                new ShareFetchResponseData.ShareFetchableTopicResponse().setTopicId(key.topicId());
            response.responses().add(topic);
          }
          topic.partitions().add(data);
        });
    return response.setAcquisitionLockTimeoutMs(lockMillis);
  }

  private PartitionData entry(PartitionKey key) {
    return partitions.computeIfAbsent(
        key,
        absent -> new PartitionData().setPartitionIndex(key.index()).setRecords(BatchList.EMPTY));
  }
}

package dev.embeddedbroker.internal.fetch;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.protocol.Peer;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.FetchableTopicResponse;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.jspecify.annotations.Nullable;

/** Builds a response, in which neighbouring partitions of one topic share an entry. */
final class FetchAnswer {
  final FetchResponseData response = new FetchResponseData();
  private @Nullable FetchableTopicResponse topic;

  void add(Cursor.Key key, PartitionData data) {
    if (topic == null
        || !topic.topic().equals(key.topic())
        || !topic.topicId().equals(key.topicId())) {
      topic = new FetchableTopicResponse().setTopic(key.topic()).setTopicId(key.topicId());
      response.responses().add(topic);
    }
    topic.partitions().add(data);
  }

  /**
   * Saves a client whose idea of the leader is stale a Metadata request (KIP-951).
   *
   * @param leader null to leave its address out, as for a follower
   */
  void hintAtLeader(
      PartitionData data, Partition partition, @Nullable ClusterNode leader, Peer peer) {
    if (data.errorCode() != ErrorCode.NOT_LEADER_OR_FOLLOWER.code()
        && data.errorCode() != ErrorCode.FENCED_LEADER_EPOCH.code()) {
      return;
    }
    data.currentLeader().setLeaderId(partition.leader()).setLeaderEpoch(partition.leaderEpoch());

    if (leader != null && response.nodeEndpoints().find(leader.id()) == null) {
      response
          .nodeEndpoints()
          .add(
              new FetchResponseData.NodeEndpoint()
                  .setNodeId(leader.id())
                  .setHost(leader.addressFor(peer).host())
                  .setPort(leader.addressFor(peer).port())
                  .setRack(leader.rack()));
    }
  }
}

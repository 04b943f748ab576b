package dev.embeddedbroker.internal.api.admin;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.cluster.TopicNames;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.List;
import org.apache.kafka.common.message.DescribeQuorumRequestData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData.PartitionData;
import org.apache.kafka.common.message.DescribeQuorumResponseData.TopicData;

/**
 * DescribeQuorum (KIP-595): every node votes, the lowest running one leads, and the log is empty.
 */
public final class DescribeQuorumHandler
    implements Handler<DescribeQuorumRequestData, DescribeQuorumResponseData> {
  private final Cluster cluster;
  private final BrokerTime time;
  private final Access access;

  public DescribeQuorumHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.time = domain.time();
    this.access = domain.access();
  }

  @Override
  public DescribeQuorumRequestData newRequest() {
    return new DescribeQuorumRequestData();
  }

  @Override
  public Reply<DescribeQuorumResponseData> handle(
      DescribeQuorumRequestData request, Caller caller) {
    access.requireOnCluster(caller, Operation.DESCRIBE);
    if (!asksForMetadataLog(request)) {
      return Reply.now(unknown(request));
    }
    int leader =
        cluster.runningNodes().stream().mapToInt(ClusterNode::id).min().orElse(Partition.NO_LEADER);
    PartitionData quorum = new PartitionData().setLeaderId(leader).setLeaderEpoch(1);
    DescribeQuorumResponseData response = new DescribeQuorumResponseData();
    for (ClusterNode node : cluster.nodes()) {
      long seenAt = node.isRunning() ? time.now() : -1;
      quorum
          .currentVoters()
          .add(
              new DescribeQuorumResponseData.ReplicaState()
                  .setReplicaId(node.id())
                  .setLastFetchTimestamp(seenAt)
                  .setLastCaughtUpTimestamp(seenAt));
      if (caller.version() >= 2) {
        var described = new DescribeQuorumResponseData.Node().setNodeId(node.id());
        described
            .listeners()
            .add(
                new DescribeQuorumResponseData.Listener()
                    .setName("CONTROLLER")
                    .setHost(node.address().host())
                    .setPort(node.address().port()));
        response.nodes().add(described);
      }
    }
    return Reply.now(
        response.setTopics(
            List.of(
                new TopicData()
                    .setTopicName(TopicNames.METADATA_LOG)
                    .setPartitions(List.of(quorum)))));
  }

  @Override
  public Reply<DescribeQuorumResponseData> refuse(
      DescribeQuorumRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new DescribeQuorumResponseData()
            .setErrorCode(refusal.code())
            .setErrorMessage(refusal.messageOrStock()));
  }

  private static boolean asksForMetadataLog(DescribeQuorumRequestData request) {
    if (request.topics().size() != 1) {
      return false;
    }
    DescribeQuorumRequestData.TopicData topic = request.topics().get(0);
    return topic.topicName().equals(TopicNames.METADATA_LOG)
        && topic.partitions().size() == 1
        && topic.partitions().get(0).partitionIndex() == 0;
  }

  private static DescribeQuorumResponseData unknown(DescribeQuorumRequestData request) {
    ErrorCode error = ErrorCode.UNKNOWN_TOPIC_OR_PARTITION;
    return new DescribeQuorumResponseData()
        .setTopics(
            request.topics().stream()
                .map(
                    topic ->
                        new TopicData()
                            .setTopicName(topic.topicName())
                            .setPartitions(
                                topic.partitions().stream()
                                    .map(
                                        partition ->
                                            new PartitionData()
                                                .setPartitionIndex(partition.partitionIndex())
                                                .setErrorCode(error.code())
                                                .setErrorMessage(Refusal.stockMessage(error)))
                                    .toList()))
                .toList());
  }
}

package dev.embeddedbroker.internal.api.records;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.log.LeaderEpochs;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.function.BiFunction;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderPartition;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderTopic;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData.EpochEndOffset;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData.OffsetForLeaderTopicResult;

/**
 * OffsetForLeaderEpoch, with which a consumer checks its position after a leader change (KIP-320).
 */
public final class OffsetForLeaderEpochHandler
    implements Handler<OffsetForLeaderEpochRequestData, OffsetForLeaderEpochResponseData> {
  private final Cluster cluster;
  private final Access access;

  public OffsetForLeaderEpochHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.access = domain.access();
  }

  @Override
  public OffsetForLeaderEpochRequestData newRequest() {
    return new OffsetForLeaderEpochRequestData();
  }

  @Override
  public Reply<OffsetForLeaderEpochResponseData> handle(
      OffsetForLeaderEpochRequestData request, Caller caller) {
    boolean isBroker = access.allowsOnCluster(caller, Operation.CLUSTER_ACTION);
    return reply(
        request,
        (topic, wanted) ->
            isBroker || access.allows(caller, Operation.DESCRIBE, Resource.TOPIC, topic)
                ? endOf(topic, wanted, caller)
                : failed(ErrorCode.TOPIC_AUTHORIZATION_FAILED));
  }

  @Override
  public Subject subject(OffsetForLeaderEpochRequestData request, Caller caller) {
    return Subject.NONE.withPartitions(
        request.topics(),
        topic -> topic.topic(),
        topic -> topic.partitions().stream().map(each -> each.partition()));
  }

  @Override
  public Reply<OffsetForLeaderEpochResponseData> refuse(
      OffsetForLeaderEpochRequestData request, Caller caller, Refusal refusal) {
    return reply(request, (topic, wanted) -> failed(refusal.error()));
  }

  private EpochEndOffset endOf(String topic, OffsetForLeaderPartition wanted, Caller caller) {
    Partition partition = cluster.partition(topic, wanted.partition());
    if (partition == null) {
      return failed(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
    }
    ErrorCode error = partition.checkLeader(caller.nodeId(), wanted.currentLeaderEpoch());
    if (error != ErrorCode.NONE) {
      return failed(error);
    }
    PartitionLog log = partition.log();
    LeaderEpochs.End end =
        log.epochs(partition.leaderEpoch()).endOf(wanted.leaderEpoch(), log.endOffset());
    return end == null
        ? new EpochEndOffset()
        : new EpochEndOffset().setLeaderEpoch(end.epoch()).setEndOffset(end.offset());
  }

  private static EpochEndOffset failed(ErrorCode error) {
    return new EpochEndOffset().setErrorCode(error.code());
  }

  private static Reply<OffsetForLeaderEpochResponseData> reply(
      OffsetForLeaderEpochRequestData request,
      BiFunction<String, OffsetForLeaderPartition, EpochEndOffset> find) {
    OffsetForLeaderEpochResponseData response = new OffsetForLeaderEpochResponseData();
    for (OffsetForLeaderTopic topic : request.topics()) {
      OffsetForLeaderTopicResult result = new OffsetForLeaderTopicResult().setTopic(topic.topic());
      for (OffsetForLeaderPartition wanted : topic.partitions()) {
        result.partitions().add(find.apply(topic.topic(), wanted).setPartition(wanted.partition()));
      }
      response.topics().add(result);
    }
    return Reply.now(response);
  }
}

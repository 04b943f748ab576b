package dev.embeddedbroker.internal.api.share;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.group.share.ShareGroup;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AlterShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.AlterShareGroupOffsetsResponseData;
import org.apache.kafka.common.message.AlterShareGroupOffsetsResponseData.AlterShareGroupOffsetsResponsePartition;
import org.apache.kafka.common.message.AlterShareGroupOffsetsResponseData.AlterShareGroupOffsetsResponseTopic;

/** AlterShareGroupOffsets (KIP-932), for a group that is empty or does not exist yet. */
public final class AlterShareGroupOffsetsHandler
    implements Handler<AlterShareGroupOffsetsRequestData, AlterShareGroupOffsetsResponseData> {
  private final Domain domain;

  public AlterShareGroupOffsetsHandler(Domain domain) {
    this.domain = domain;
  }

  @Override
  public AlterShareGroupOffsetsRequestData newRequest() {
    return new AlterShareGroupOffsetsRequestData();
  }

  @Override
  public Reply<AlterShareGroupOffsetsResponseData> handle(
      AlterShareGroupOffsetsRequestData request, Caller caller) {
    ShareRequests.requireOn(domain);
    domain.access().require(caller, Operation.READ, Resource.GROUP, request.groupId());
    domain.groups().requireIdAndCoordinator(request.groupId(), caller);
    ShareGroup group = ShareRequests.groups(domain).findOrCreate(request.groupId());
    group.requireEmpty();
    var response = new AlterShareGroupOffsetsResponseData();
    for (var wanted : request.topics()) {
      ClusterTopic topic = domain.cluster().topic(wanted.topicName());
      boolean allowed =
          domain.access().allows(caller, Operation.READ, Resource.TOPIC, wanted.topicName());
      var result =
          new AlterShareGroupOffsetsResponseTopic()
              .setTopicName(wanted.topicName())
              .setTopicId(topic == null ? Uuid.ZERO_UUID : topic.id());
      for (var each : wanted.partitions()) {
        var entry =
            new AlterShareGroupOffsetsResponsePartition().setPartitionIndex(each.partitionIndex());
        Partition partition = topic == null ? null : topic.partition(each.partitionIndex());
        if (allowed && partition != null) {
          group.restartAt(partition, each.startOffset());
        } else {
          ErrorCode error =
              allowed ? ErrorCode.UNKNOWN_TOPIC_OR_PARTITION : ErrorCode.TOPIC_AUTHORIZATION_FAILED;
          entry.setErrorCode(error.code()).setErrorMessage(Refusal.stockMessage(error));
        }
        result.partitions().add(entry);
      }
      if (!result.partitions().isEmpty()) {
        response.responses().add(result);
      }
    }
    return Reply.now(response);
  }

  @Override
  public Subject subject(AlterShareGroupOffsetsRequestData request, Caller caller) {
    return Subject.group(request.groupId())
        .withPartitions(
            request.topics(),
            topic -> topic.topicName(),
            topic -> topic.partitions().stream().map(each -> each.partitionIndex()));
  }

  @Override
  public Reply<AlterShareGroupOffsetsResponseData> refuse(
      AlterShareGroupOffsetsRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new AlterShareGroupOffsetsResponseData()
            .setErrorCode(refusal.code())
            .setErrorMessage(refusal.messageOrStock()));
  }
}

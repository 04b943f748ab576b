package dev.embeddedbroker.internal.api.offsets;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.OffsetDeleteRequestData;
import org.apache.kafka.common.message.OffsetDeleteResponseData;

/** OffsetDelete, for topics that the group is not subscribed to (KIP-496). */
public final class OffsetDeleteHandler
    implements Handler<OffsetDeleteRequestData, OffsetDeleteResponseData> {
  private final Domain domain;

  public OffsetDeleteHandler(Domain domain) {
    this.domain = domain;
  }

  @Override
  public OffsetDeleteRequestData newRequest() {
    return new OffsetDeleteRequestData();
  }

  @Override
  public Reply<OffsetDeleteResponseData> handle(OffsetDeleteRequestData request, Caller caller) {
    GroupState group = groupOf(request.groupId(), caller);
    TopicResults<OffsetDeleteResponseData.OffsetDeleteResponsePartition> all = new TopicResults<>();
    Set<PartitionId> deleted = new HashSet<>();
    for (OffsetDeleteRequestData.OffsetDeleteRequestTopic topic : request.topics()) {
      TopicReference reference = TopicReference.byName(domain.cluster(), topic.name());
      List<OffsetDeleteResponseData.OffsetDeleteResponsePartition> results = new ArrayList<>();
      for (OffsetDeleteRequestData.OffsetDeleteRequestPartition each : topic.partitions()) {
        ErrorCode error =
            reference.check(domain.access(), caller, Operation.READ, each.partitionIndex());
        if (error == ErrorCode.NONE && group.isSubscribedTo(topic.name())) {
          error = ErrorCode.GROUP_SUBSCRIBED_TO_TOPIC;
        } else if (error == ErrorCode.NONE) {
          deleted.add(new PartitionId(topic.name(), each.partitionIndex()));
        }
        results.add(
            new OffsetDeleteResponseData.OffsetDeleteResponsePartition()
                .setPartitionIndex(each.partitionIndex())
                .setErrorCode(error.code()));
      }
      all.add(
          topic.name(),
          Uuid.ZERO_UUID,
          results,
          reference.turnsAwayAny(
              domain.access(), caller, results.stream().map(each -> each.partitionIndex())));
    }
    domain.groups().offsets().delete(group.id(), deleted::contains);
    OffsetDeleteResponseData response = new OffsetDeleteResponseData();
    response
        .topics()
        .addAll(
            all.topics(
                entry -> {
                  var topic =
                      new OffsetDeleteResponseData.OffsetDeleteResponseTopic()
                          .setName(entry.name());
                  topic.partitions().addAll(entry.partitions());
                  return topic;
                }));
    return Reply.now(response);
  }

  @Override
  public Subject subject(OffsetDeleteRequestData request, Caller caller) {
    return Subject.group(request.groupId())
        .withPartitions(
            request.topics(),
            topic -> topic.name(),
            topic -> topic.partitions().stream().map(each -> each.partitionIndex()));
  }

  @Override
  public Reply<OffsetDeleteResponseData> refuse(
      OffsetDeleteRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(new OffsetDeleteResponseData().setErrorCode(refusal.code()));
  }

  private GroupState groupOf(String groupId, Caller caller) {
    domain.access().require(caller, Operation.DELETE, Resource.GROUP, groupId);
    domain.groups().requireIdAndCoordinator(groupId, caller);
    GroupState group = domain.groups().find(groupId);
    if (group == null) {
      throw new Refusal(ErrorCode.GROUP_ID_NOT_FOUND);
    }
    group.checkOffsetDelete();
    return group;
  }
}

package dev.embeddedbroker.internal.api.consumer;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.group.consumer.ConsumerGroup;
import dev.embeddedbroker.internal.group.consumer.ConsumerGroups;
import dev.embeddedbroker.internal.group.consumer.ConsumerMember;
import dev.embeddedbroker.internal.group.consumer.Profile;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.Operation;
import dev.embeddedbroker.internal.security.Resource;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.message.ConsumerGroupDescribeRequestData;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData.Assignment;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData.DescribedGroup;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData.Member;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData.TopicPartitions;

/** ConsumerGroupDescribe (KIP-848). Version 1 says which protocol each member speaks (KIP-1099). */
public final class ConsumerGroupDescribeHandler
    implements Handler<ConsumerGroupDescribeRequestData, ConsumerGroupDescribeResponseData> {
  private final Domain domain;
  private final ConsumerGroups groups;

  public ConsumerGroupDescribeHandler(Domain domain) {
    this.domain = domain;
    this.groups = new ConsumerGroups(domain.groups());
  }

  @Override
  public ConsumerGroupDescribeRequestData newRequest() {
    return new ConsumerGroupDescribeRequestData();
  }

  @Override
  public Reply<ConsumerGroupDescribeResponseData> handle(
      ConsumerGroupDescribeRequestData request, Caller caller) {
    ConsumerProtocolSwitch.requireOn(domain);
    var response = new ConsumerGroupDescribeResponseData();
    for (String groupId : request.groupIds()) {
      try {
        DescribedGroup described = describe(groupId, caller);
        if (request.includeAuthorizedOperations()) {
          described.setAuthorizedOperations(
              domain.access().authorizedOperations(caller, Resource.GROUP, groupId));
        }
        response.groups().add(described);
      } catch (Refusal refusal) {
        response.groups().add(failed(groupId, refusal));
      }
    }
    return Reply.now(response);
  }

  @Override
  public Subject subject(ConsumerGroupDescribeRequestData request, Caller caller) {
    return Subject.NONE.withGroups(request.groupIds());
  }

  @Override
  public Reply<ConsumerGroupDescribeResponseData> refuse(
      ConsumerGroupDescribeRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new ConsumerGroupDescribeResponseData()
            .setGroups(request.groupIds().stream().map(id -> failed(id, refusal)).toList()));
  }

  private DescribedGroup describe(String groupId, Caller caller) {
    domain.access().require(caller, Operation.DESCRIBE, Resource.GROUP, groupId);
    if (groupId.isEmpty()) {
      throw new Refusal(ErrorCode.INVALID_GROUP_ID);
    }
    domain.groups().requireCoordinator(groupId, caller);
    ConsumerGroup group = groups.require(groupId);
    return new DescribedGroup()
        .setGroupId(groupId)
        .setGroupState(group.stateName())
        .setGroupEpoch(group.epoch())
        .setAssignmentEpoch(group.targetEpoch())
        .setAssignorName(group.assignor())
        .setMembers(
            group.roster().stream().map(member -> describe(group, member, caller)).toList());
  }

  private Member describe(ConsumerGroup group, ConsumerMember member, Caller caller) {
    Profile profile = member.profile();
    return new Member()
        .setMemberId(member.id())
        .setInstanceId(profile.instanceId())
        .setRackId(profile.rackId())
        .setMemberEpoch(member.epoch())
        .setClientId(profile.clientId())
        .setClientHost(profile.host())
        .setSubscribedTopicNames(List.copyOf(profile.topics()))
        .setSubscribedTopicRegex(profile.regex())
        .setAssignment(assignment(member.held(), caller))
        .setTargetAssignment(assignment(group.targetOf(member), caller))
        .setMemberType((byte) (member.isClassic() ? 0 : 1));
  }

  private Assignment assignment(Set<PartitionKey> partitions, Caller caller) {
    Assignment assignment = new Assignment();
    for (TopicPartitions entry :
        PartitionKey.perTopic(
            partitions,
            (topicId, indexes) ->
                new TopicPartitions().setTopicId(topicId).setPartitions(indexes))) {
      ClusterTopic topic = domain.cluster().topic(entry.topicId());
      if (topic == null) {
        continue;
      }
      if (!domain.access().allows(caller, Operation.DESCRIBE, Resource.TOPIC, topic.name())) {
        throw new Refusal(
            ErrorCode.TOPIC_AUTHORIZATION_FAILED,
            "The group has described topic(s) that the client is not authorized to describe.");
      }
      assignment.topicPartitions().add(entry.setTopicName(topic.name()));
    }
    return assignment;
  }

  private static DescribedGroup failed(String groupId, Refusal refusal) {
    return new DescribedGroup()
        .setGroupId(groupId)
        .setErrorCode(refusal.code())
        .setErrorMessage(ConsumerGroupHeartbeatHandler.fitting(refusal.getMessage()));
  }
}

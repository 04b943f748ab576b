package dev.embeddedbroker.internal.api.consumer;

import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.api.groups.GroupDescriptions;
import dev.embeddedbroker.internal.group.consumer.ConsumerGroup;
import dev.embeddedbroker.internal.group.consumer.ConsumerGroups;
import dev.embeddedbroker.internal.group.consumer.ConsumerMember;
import dev.embeddedbroker.internal.group.consumer.Profile;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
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
    var descriptions = new GroupDescriptions(domain, caller);
    return Reply.now(
        new ConsumerGroupDescribeResponseData()
            .setGroups(
                descriptions.ofEach(
                    request.groupIds(),
                    request.includeAuthorizedOperations(),
                    (groupId, operations) ->
                        describe(groupId, descriptions).setAuthorizedOperations(operations),
                    ConsumerGroupDescribeHandler::failed)));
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

  private DescribedGroup describe(String groupId, GroupDescriptions descriptions) {
    ConsumerGroup group = groups.require(groupId);
    return new DescribedGroup()
        .setGroupId(groupId)
        .setGroupState(group.stateName())
        .setGroupEpoch(group.epoch())
        .setAssignmentEpoch(group.targetEpoch())
        .setAssignorName(group.assignor())
        .setMembers(
            group.roster().stream().map(member -> describe(group, member, descriptions)).toList());
  }

  private Member describe(
      ConsumerGroup group, ConsumerMember member, GroupDescriptions descriptions) {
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
        .setAssignment(assignment(member.held(), descriptions))
        .setTargetAssignment(assignment(group.targetOf(member), descriptions))
        .setMemberType((byte) (member.isClassic() ? 0 : 1));
  }

  private static Assignment assignment(
      Set<PartitionKey> partitions, GroupDescriptions descriptions) {
    return new Assignment()
        .setTopicPartitions(
            descriptions.ofAssignment(
                partitions,
                (topic, indexes) ->
                    new TopicPartitions()
                        .setTopicId(topic.id())
                        .setTopicName(topic.name())
                        .setPartitions(indexes)));
  }

  private static DescribedGroup failed(String groupId, Refusal refusal) {
    return new DescribedGroup()
        .setGroupId(groupId)
        .setErrorCode(refusal.code())
        .setErrorMessage(refusal.getMessage());
  }
}

package dev.embeddedbroker.internal.api.share;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.api.groups.GroupDescriptions;
import dev.embeddedbroker.internal.group.share.ShareGroup;
import dev.embeddedbroker.internal.group.share.ShareMember;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.List;
import org.apache.kafka.common.message.ShareGroupDescribeRequestData;
import org.apache.kafka.common.message.ShareGroupDescribeResponseData;
import org.apache.kafka.common.message.ShareGroupDescribeResponseData.DescribedGroup;
import org.apache.kafka.common.message.ShareGroupDescribeResponseData.Member;
import org.apache.kafka.common.message.ShareGroupDescribeResponseData.TopicPartitions;

/** ShareGroupDescribe (KIP-932). */
public final class ShareGroupDescribeHandler
    implements Handler<ShareGroupDescribeRequestData, ShareGroupDescribeResponseData> {
  private final Domain domain;

  public ShareGroupDescribeHandler(Domain domain) {
    this.domain = domain;
  }

  @Override
  public ShareGroupDescribeRequestData newRequest() {
    return new ShareGroupDescribeRequestData();
  }

  @Override
  public Reply<ShareGroupDescribeResponseData> handle(
      ShareGroupDescribeRequestData request, Caller caller) {
    ShareRequests.requireOn(domain);
    var descriptions = new GroupDescriptions(domain, caller);
    return Reply.now(
        new ShareGroupDescribeResponseData()
            .setGroups(
                descriptions.ofEach(
                    request.groupIds(),
                    request.includeAuthorizedOperations(),
                    (groupId, operations) ->
                        describe(groupId, descriptions).setAuthorizedOperations(operations),
                    ShareGroupDescribeHandler::failed)));
  }

  @Override
  public Subject subject(ShareGroupDescribeRequestData request, Caller caller) {
    return Subject.NONE.withGroups(request.groupIds());
  }

  @Override
  public Reply<ShareGroupDescribeResponseData> refuse(
      ShareGroupDescribeRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new ShareGroupDescribeResponseData()
            .setGroups(request.groupIds().stream().map(id -> failed(id, refusal)).toList()));
  }

  private DescribedGroup describe(String groupId, GroupDescriptions descriptions) {
    ShareGroup group = ShareRequests.groups(domain).require(groupId);
    return new DescribedGroup()
        .setGroupId(groupId)
        .setGroupState(group.stateName())
        .setGroupEpoch(group.epoch())
        .setAssignmentEpoch(group.targetEpoch())
        .setAssignorName("simple")
        .setMembers(group.roster().stream().map(member -> describe(member, descriptions)).toList());
  }

  private static Member describe(ShareMember member, GroupDescriptions descriptions) {
    ShareMember.Profile profile = member.profile();
    Member described =
        new Member()
            .setMemberId(member.id())
            .setRackId(profile.rackId())
            .setMemberEpoch(member.epoch())
            .setClientId(profile.clientId())
            .setClientHost(profile.host())
            .setSubscribedTopicNames(List.copyOf(profile.topics()));
    described
        .assignment()
        .setTopicPartitions(
            descriptions.ofAssignment(
                member.assigned(),
                (topic, indexes) ->
                    new TopicPartitions()
                        .setTopicId(topic.id())
                        .setTopicName(topic.name())
                        .setPartitions(indexes)));
    return described;
  }

  private static DescribedGroup failed(String groupId, Refusal refusal) {
    return new DescribedGroup()
        .setGroupId(groupId)
        .setErrorCode(refusal.code())
        .setErrorMessage(
            refusal.error() == ErrorCode.NOT_COORDINATOR
                ? refusal.messageOrStock()
                : refusal.getMessage());
  }
}

package dev.embeddedbroker.internal.api.share;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.group.share.ShareGroup;
import dev.embeddedbroker.internal.group.share.ShareMember;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.Operation;
import dev.embeddedbroker.internal.security.Resource;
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
    var response = new ShareGroupDescribeResponseData();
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

  private DescribedGroup describe(String groupId, Caller caller) {
    domain.access().require(caller, Operation.DESCRIBE, Resource.GROUP, groupId);
    ShareRequests.requireCoordinator(domain, caller, groupId);
    ShareGroup group = ShareRequests.groups(domain).require(groupId);
    return new DescribedGroup()
        .setGroupId(groupId)
        .setGroupState(group.stateName())
        .setGroupEpoch(group.epoch())
        .setAssignmentEpoch(group.targetEpoch())
        .setAssignorName("simple")
        .setMembers(group.roster().stream().map(member -> describe(member, caller)).toList());
  }

  private Member describe(ShareMember member, Caller caller) {
    ShareMember.Profile profile = member.profile();
    Member described =
        new Member()
            .setMemberId(member.id())
            .setRackId(profile.rackId())
            .setMemberEpoch(member.epoch())
            .setClientId(profile.clientId())
            .setClientHost(profile.host())
            .setSubscribedTopicNames(List.copyOf(profile.topics()));
    for (TopicPartitions entry :
        PartitionKey.perTopic(
            member.assigned(),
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
      described.assignment().topicPartitions().add(entry.setTopicName(topic.name()));
    }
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

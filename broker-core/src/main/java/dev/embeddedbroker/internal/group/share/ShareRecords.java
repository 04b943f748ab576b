package dev.embeddedbroker.internal.group.share;

import dev.embeddedbroker.internal.group.GroupLog;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.group.epoch.PendingRecords;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.coordinator.group.generated.ShareGroupCurrentMemberAssignmentKey;
import org.apache.kafka.coordinator.group.generated.ShareGroupCurrentMemberAssignmentValue;
import org.apache.kafka.coordinator.group.generated.ShareGroupMemberMetadataKey;
import org.apache.kafka.coordinator.group.generated.ShareGroupMemberMetadataValue;
import org.apache.kafka.coordinator.group.generated.ShareGroupMetadataKey;
import org.apache.kafka.coordinator.group.generated.ShareGroupMetadataValue;
import org.apache.kafka.coordinator.group.generated.ShareGroupTargetAssignmentMemberKey;
import org.apache.kafka.coordinator.group.generated.ShareGroupTargetAssignmentMemberValue;
import org.apache.kafka.coordinator.group.generated.ShareGroupTargetAssignmentMetadataKey;
import org.apache.kafka.coordinator.group.generated.ShareGroupTargetAssignmentMetadataValue;

/** A share group's records in {@code __consumer_offsets}. */
final class ShareRecords extends PendingRecords {
  private final String groupId;

  ShareRecords(GroupLog log, String groupId) {
    super(log, groupId);
    this.groupId = groupId;
  }

  void epoch(int epoch, long metadataHash) {
    put(epochKey(), new ShareGroupMetadataValue().setEpoch(epoch).setMetadataHash(metadataHash));
  }

  void profile(ShareMember member) {
    ShareMember.Profile profile = member.profile;
    put(
        profileKey(member),
        new ShareGroupMemberMetadataValue()
            .setRackId(profile.rackId())
            .setClientId(profile.clientId())
            .setClientHost(profile.host())
            .setSubscribedTopicNames(List.copyOf(profile.topics())));
  }

  void target(String memberId, Set<PartitionKey> partitions) {
    put(
        targetKey(memberId),
        new ShareGroupTargetAssignmentMemberValue()
            .setTopicPartitions(
                PartitionKey.perTopic(
                    partitions,
                    (topicId, indexes) ->
                        new ShareGroupTargetAssignmentMemberValue.TopicPartition()
                            .setTopicId(topicId)
                            .setPartitions(indexes))));
  }

  void targetEpoch(int epoch, long computedAt) {
    put(
        targetEpochKey(),
        new ShareGroupTargetAssignmentMetadataValue()
            .setAssignmentEpoch(epoch)
            .setAssignmentTimestamp(computedAt));
  }

  void assignment(ShareMember member) {
    put(
        assignmentKey(member),
        new ShareGroupCurrentMemberAssignmentValue()
            .setMemberEpoch(member.epoch)
            .setPreviousMemberEpoch(member.previousEpoch)
            .setAssignedPartitions(
                PartitionKey.perTopic(
                    member.assigned,
                    (topicId, indexes) ->
                        new ShareGroupCurrentMemberAssignmentValue.TopicPartitions()
                            .setTopicId(topicId)
                            .setPartitions(indexes))));
  }

  void memberGone(ShareMember member) {
    erase(assignmentKey(member));
    erase(targetKey(member.id()));
    erase(profileKey(member));
  }

  void groupGone() {
    erase(targetEpochKey());
    erase(epochKey());
  }

  private ApiMessage epochKey() {
    return new ShareGroupMetadataKey().setGroupId(groupId);
  }

  private ApiMessage targetEpochKey() {
    return new ShareGroupTargetAssignmentMetadataKey().setGroupId(groupId);
  }

  private ApiMessage profileKey(ShareMember member) {
    return new ShareGroupMemberMetadataKey().setGroupId(groupId).setMemberId(member.id());
  }

  private ApiMessage targetKey(String memberId) {
    return new ShareGroupTargetAssignmentMemberKey().setGroupId(groupId).setMemberId(memberId);
  }

  private ApiMessage assignmentKey(ShareMember member) {
    return new ShareGroupCurrentMemberAssignmentKey().setGroupId(groupId).setMemberId(member.id());
  }
}

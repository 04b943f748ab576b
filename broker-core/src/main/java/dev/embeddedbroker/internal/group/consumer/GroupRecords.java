package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.group.epoch.PendingRecords;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupCurrentMemberAssignmentKey;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupCurrentMemberAssignmentValue;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupMemberMetadataKey;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupMemberMetadataValue;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupMetadataKey;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupMetadataValue;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupPartitionMetadataKey;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupRegularExpressionKey;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupRegularExpressionValue;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupTargetAssignmentMemberKey;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupTargetAssignmentMemberValue;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupTargetAssignmentMetadataKey;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupTargetAssignmentMetadataValue;

/** A consumer group's records in {@code __consumer_offsets}. */
final class GroupRecords extends PendingRecords {
  private final Groups groups;
  private final String groupId;

  GroupRecords(Groups groups, String groupId) {
    super(groups.log(), groupId);
    this.groups = groups;
    this.groupId = groupId;
  }

  void epoch(int epoch, long metadataHash) {
    put(epochKey(), new ConsumerGroupMetadataValue().setEpoch(epoch).setMetadataHash(metadataHash));
  }

  void profile(ConsumerMember member) {
    Profile profile = member.profile;
    put(
        profileKey(member),
        new ConsumerGroupMemberMetadataValue()
            .setInstanceId(profile.instanceId())
            .setRackId(profile.rackId())
            .setClientId(profile.clientId())
            .setClientHost(profile.host())
            .setSubscribedTopicNames(profile.topics().stream().sorted().toList())
            .setSubscribedTopicRegex(profile.regex())
            .setRebalanceTimeoutMs(profile.rebalanceTimeout())
            .setServerAssignor(profile.assignor())
            .setClassicMemberMetadata(profile.classic()));
  }

  void target(String memberId, Set<PartitionKey> partitions) {
    put(
        targetKey(memberId),
        new ConsumerGroupTargetAssignmentMemberValue()
            .setTopicPartitions(
                PartitionKey.perTopic(
                    partitions,
                    (topicId, indexes) ->
                        new ConsumerGroupTargetAssignmentMemberValue.TopicPartition()
                            .setTopicId(topicId)
                            .setPartitions(indexes))));
  }

  void targetEpoch(int epoch, long computedAt) {
    put(
        targetEpochKey(),
        new ConsumerGroupTargetAssignmentMetadataValue()
            .setAssignmentEpoch(epoch)
            .setAssignmentTimestamp(computedAt));
  }

  void progress(ConsumerMember member) {
    Progress progress = member.progress;
    put(
        progressKey(member),
        new ConsumerGroupCurrentMemberAssignmentValue()
            .setMemberEpoch(progress.epoch())
            .setPreviousMemberEpoch(progress.previousEpoch())
            .setState(progress.step().code)
            .setAssignedPartitions(withEpochs(progress.assigned()))
            .setPartitionsPendingRevocation(withEpochs(progress.revoking())));
  }

  void regex(String regex, Set<String> topics) {
    put(
        regexKey(regex),
        new ConsumerGroupRegularExpressionValue()
            .setTopics(topics.stream().sorted().toList())
            .setTimestamp(groups.time().now()));
  }

  void regexGone(String regex) {
    erase(regexKey(regex));
  }

  void memberGone(ConsumerMember member) {
    erase(progressKey(member));
    erase(targetKey(member.id()));
    erase(profileKey(member));
  }

  void groupGone(Collection<ConsumerMember> members, Set<String> regexes) {
    members.forEach(member -> erase(progressKey(member)));
    members.forEach(member -> erase(targetKey(member.id())));
    erase(targetEpochKey());
    members.forEach(member -> erase(profileKey(member)));
    regexes.forEach(this::regexGone);
    // Kafka no longer writes this record, but still deletes it.
    erase(new ConsumerGroupPartitionMetadataKey().setGroupId(groupId));
    erase(epochKey());
  }

  private static List<ConsumerGroupCurrentMemberAssignmentValue.TopicPartitions> withEpochs(
      Map<PartitionKey, Integer> epochs) {
    return PartitionKey.perTopic(
        epochs.keySet(),
        (topicId, indexes) ->
            new ConsumerGroupCurrentMemberAssignmentValue.TopicPartitions()
                .setTopicId(topicId)
                .setPartitions(indexes)
                .setAssignmentEpochs(
                    PartitionKey.of(topicId, indexes).stream().map(epochs::get).toList()));
  }

  private ApiMessage epochKey() {
    return new ConsumerGroupMetadataKey().setGroupId(groupId);
  }

  private ApiMessage targetEpochKey() {
    return new ConsumerGroupTargetAssignmentMetadataKey().setGroupId(groupId);
  }

  private ApiMessage profileKey(ConsumerMember member) {
    return new ConsumerGroupMemberMetadataKey().setGroupId(groupId).setMemberId(member.id());
  }

  private ApiMessage targetKey(String memberId) {
    return new ConsumerGroupTargetAssignmentMemberKey().setGroupId(groupId).setMemberId(memberId);
  }

  private ApiMessage progressKey(ConsumerMember member) {
    return new ConsumerGroupCurrentMemberAssignmentKey()
        .setGroupId(groupId)
        .setMemberId(member.id());
  }

  private ApiMessage regexKey(String regex) {
    return new ConsumerGroupRegularExpressionKey().setGroupId(groupId).setRegularExpression(regex);
  }
}

package dev.embeddedbroker.internal.group.streams;

import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.epoch.PendingRecords;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.coordinator.group.generated.StreamsGroupCurrentMemberAssignmentKey;
import org.apache.kafka.coordinator.group.generated.StreamsGroupCurrentMemberAssignmentValue;
import org.apache.kafka.coordinator.group.generated.StreamsGroupCurrentMemberAssignmentValue.TaskIds;
import org.apache.kafka.coordinator.group.generated.StreamsGroupMemberMetadataKey;
import org.apache.kafka.coordinator.group.generated.StreamsGroupMemberMetadataValue;
import org.apache.kafka.coordinator.group.generated.StreamsGroupMetadataKey;
import org.apache.kafka.coordinator.group.generated.StreamsGroupMetadataValue;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTargetAssignmentMemberKey;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTargetAssignmentMemberValue;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTargetAssignmentMetadataKey;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTargetAssignmentMetadataValue;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTopologyKey;

/** A streams group's records in {@code __consumer_offsets}. */
final class StreamsRecords extends PendingRecords {
  private final String groupId;

  StreamsRecords(Groups groups, String groupId) {
    super(groups.log(), groupId);
    this.groupId = groupId;
  }

  void topology(GroupTopology topology) {
    put(topologyKey(), topology.asRecord());
  }

  void epoch(
      int epoch, long metadataHash, int validatedTopologyEpoch, Map<String, String> configs) {
    put(
        epochKey(),
        new StreamsGroupMetadataValue()
            .setEpoch(epoch)
            .setMetadataHash(metadataHash)
            .setValidatedTopologyEpoch(validatedTopologyEpoch)
            .setLastAssignmentConfigs(
                configs.entrySet().stream()
                    .map(
                        config ->
                            new StreamsGroupMetadataValue.LastAssignmentConfig()
                                .setKey(config.getKey())
                                .setValue(config.getValue()))
                    .toList()));
  }

  void profile(StreamsMember member) {
    StreamsProfile profile = member.profile;
    StreamsProfile.Endpoint endpoint = profile.endpoint();
    put(
        profileKey(member),
        new StreamsGroupMemberMetadataValue()
            .setInstanceId(profile.instanceId())
            .setRackId(profile.rackId())
            .setClientId(profile.clientId())
            .setClientHost(profile.host())
            .setRebalanceTimeoutMs(profile.rebalanceTimeout())
            .setTopologyEpoch(profile.topologyEpoch())
            .setProcessId(profile.processId())
            .setUserEndpoint(
                endpoint == null
                    ? null
                    : new StreamsGroupMemberMetadataValue.Endpoint()
                        .setHost(endpoint.host())
                        .setPort(endpoint.port()))
            .setClientTags(
                profile.tags().entrySet().stream()
                    .map(
                        tag ->
                            new StreamsGroupMemberMetadataValue.KeyValue()
                                .setKey(tag.getKey())
                                .setValue(tag.getValue()))
                    .toList()));
  }

  void target(StreamsMember member) {
    put(
        targetKey(member),
        new StreamsGroupTargetAssignmentMemberValue()
            .setActiveTasks(targetIds(member.target().active()))
            .setStandbyTasks(targetIds(member.target().standby())));
  }

  void targetEpoch(int epoch, long computedAt) {
    put(
        targetEpochKey(),
        new StreamsGroupTargetAssignmentMetadataValue()
            .setAssignmentEpoch(epoch)
            .setAssignmentTimestamp(computedAt));
  }

  void progress(StreamsMember member) {
    TaskProgress progress = member.progress;
    put(
        progressKey(member),
        new StreamsGroupCurrentMemberAssignmentValue()
            .setMemberEpoch(progress.epoch())
            .setPreviousMemberEpoch(progress.previousEpoch())
            .setState(progress.step().code)
            .setActiveTasks(withEpochs(progress.assigned().active(), progress.since()))
            .setStandbyTasks(ids(progress.assigned().standby()))
            .setActiveTasksPendingRevocation(
                withEpochs(progress.revoking().active(), progress.since()))
            .setStandbyTasksPendingRevocation(ids(progress.revoking().standby())));
  }

  void memberGone(StreamsMember member) {
    erase(progressKey(member));
    erase(targetKey(member));
    erase(profileKey(member));
  }

  void groupGone() {
    erase(targetEpochKey());
    erase(epochKey());
    erase(topologyKey());
  }

  private static List<StreamsGroupTargetAssignmentMemberValue.TaskIds> targetIds(
      Set<TaskKey> tasks) {
    return TaskKey.perSubtopology(
        tasks,
        (id, partitions) ->
            new StreamsGroupTargetAssignmentMemberValue.TaskIds()
                .setSubtopologyId(id)
                .setPartitions(partitions));
  }

  private static List<TaskIds> ids(Set<TaskKey> tasks) {
    return TaskKey.perSubtopology(
        tasks, (id, partitions) -> new TaskIds().setSubtopologyId(id).setPartitions(partitions));
  }

  private static List<TaskIds> withEpochs(Set<TaskKey> tasks, Map<TaskKey, Integer> since) {
    List<TaskIds> entries = ids(tasks);
    for (TaskIds entry : entries) {
      entry.setAssignmentEpochs(
          entry.partitions().stream()
              .map(index -> since.get(new TaskKey(entry.subtopologyId(), index)))
              .toList());
    }
    return entries;
  }

  private ApiMessage topologyKey() {
    return new StreamsGroupTopologyKey().setGroupId(groupId);
  }

  private ApiMessage epochKey() {
    return new StreamsGroupMetadataKey().setGroupId(groupId);
  }

  private ApiMessage targetEpochKey() {
    return new StreamsGroupTargetAssignmentMetadataKey().setGroupId(groupId);
  }

  private ApiMessage profileKey(StreamsMember member) {
    return new StreamsGroupMemberMetadataKey().setGroupId(groupId).setMemberId(member.id());
  }

  private ApiMessage targetKey(StreamsMember member) {
    return new StreamsGroupTargetAssignmentMemberKey().setGroupId(groupId).setMemberId(member.id());
  }

  private ApiMessage progressKey(StreamsMember member) {
    return new StreamsGroupCurrentMemberAssignmentKey()
        .setGroupId(groupId)
        .setMemberId(member.id());
  }
}

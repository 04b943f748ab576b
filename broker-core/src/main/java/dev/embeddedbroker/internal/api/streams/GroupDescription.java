package dev.embeddedbroker.internal.api.streams;

import dev.embeddedbroker.internal.group.streams.StreamsGroup;
import dev.embeddedbroker.internal.group.streams.StreamsMember;
import dev.embeddedbroker.internal.group.streams.StreamsProfile;
import dev.embeddedbroker.internal.group.streams.TaskKey;
import dev.embeddedbroker.internal.group.streams.TaskSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.Assignment;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.DescribedGroup;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.Endpoint;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.KeyValue;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.Member;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.Subtopology;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.TaskIds;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.TaskOffset;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.TopicInfo;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.Topology;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTopologyValue;

/** A streams group in the terms of StreamsGroupDescribe. */
final class GroupDescription {
  private GroupDescription() {}

  static DescribedGroup of(StreamsGroup group) {
    List<Subtopology> subtopologies =
        group.topology().subtopologies().stream()
            .map(subtopology -> describe(subtopology, group.partitionCounts()))
            .sorted(Comparator.comparing(Subtopology::subtopologyId))
            .toList();
    return new DescribedGroup()
        .setGroupId(group.id())
        .setGroupState(group.stateName())
        .setGroupEpoch(group.epoch())
        .setAssignmentEpoch(group.targetEpoch())
        .setAssignorName(group.assignor())
        .setTopology(
            new Topology().setEpoch(group.topology().epoch()).setSubtopologies(subtopologies))
        .setMembers(group.roster().stream().map(GroupDescription::describe).toList());
  }

  private static Subtopology describe(
      StreamsGroupTopologyValue.Subtopology subtopology, Map<String, Integer> counts) {
    return new Subtopology()
        .setSubtopologyId(subtopology.subtopologyId())
        .setSourceTopics(subtopology.sourceTopics().stream().sorted().toList())
        .setRepartitionSinkTopics(subtopology.repartitionSinkTopics().stream().sorted().toList())
        .setRepartitionSourceTopics(topics(subtopology.repartitionSourceTopics(), counts))
        .setStateChangelogTopics(topics(subtopology.stateChangelogTopics(), counts));
  }

  private static List<TopicInfo> topics(
      List<StreamsGroupTopologyValue.TopicInfo> topics, Map<String, Integer> counts) {
    return topics.stream()
        .map(
            topic ->
                new TopicInfo()
                    .setName(topic.name())
                    .setPartitions(counts.getOrDefault(topic.name(), topic.partitions()))
                    .setReplicationFactor(topic.replicationFactor())
                    .setTopicConfigs(
                        topic.topicConfigs().stream()
                            .map(config -> pair(config.key(), config.value()))
                            .toList()))
        .sorted(Comparator.comparing(TopicInfo::name))
        .toList();
  }

  private static Member describe(StreamsMember member) {
    StreamsProfile profile = member.profile();
    StreamsProfile.Endpoint endpoint = profile.endpoint();
    return new Member()
        .setMemberId(member.id())
        .setMemberEpoch(member.epoch())
        .setInstanceId(profile.instanceId())
        .setRackId(profile.rackId())
        .setClientId(profile.clientId())
        .setClientHost(profile.host())
        .setTopologyEpoch(profile.topologyEpoch())
        .setProcessId(profile.processId())
        .setUserEndpoint(
            endpoint == null
                ? null
                : new Endpoint().setHost(endpoint.host()).setPort(endpoint.port()))
        .setClientTags(
            profile.tags().entrySet().stream()
                .map(tag -> pair(tag.getKey(), tag.getValue()))
                .toList())
        .setTaskOffsets(offsets(member.offsets()))
        .setTaskEndOffsets(offsets(member.endOffsets()))
        .setAssignment(assignment(member.assigned()))
        .setTargetAssignment(assignment(member.target()));
  }

  private static List<TaskOffset> offsets(Map<TaskKey, Long> offsets) {
    List<TaskOffset> entries = new ArrayList<>();
    offsets.forEach(
        (task, offset) ->
            entries.add(
                new TaskOffset()
                    .setSubtopologyId(task.subtopology())
                    .setPartition(task.partition())
                    .setOffset(offset)));
    return entries;
  }

  private static Assignment assignment(TaskSet tasks) {
    return new Assignment()
        .setActiveTasks(ids(tasks.active()))
        .setStandbyTasks(ids(tasks.standby()));
  }

  private static List<TaskIds> ids(Set<TaskKey> tasks) {
    return TaskKey.perSubtopology(
        tasks, (id, partitions) -> new TaskIds().setSubtopologyId(id).setPartitions(partitions));
  }

  private static KeyValue pair(String key, String value) {
    return new KeyValue().setKey(key).setValue(value);
  }
}

package dev.embeddedbroker.kit.internal.remote;

import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.StreamsGroupDescription;
import org.apache.kafka.clients.admin.StreamsGroupMemberAssignment;
import org.apache.kafka.clients.admin.StreamsGroupMemberDescription;
import org.apache.kafka.clients.admin.StreamsGroupSubtopologyDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/**
 * What real Kafka tells of a streams group. It needs kafka-clients 4.1, so load it only with that.
 */
final class RemoteStreamsGroup {
  private RemoteStreamsGroup() {}

  static Optional<GroupView> view(RemoteCluster cluster, String id) {
    StreamsGroupDescription group;
    try {
      group =
          Objects.requireNonNull(
              cluster.get(cluster.admin().describeStreamsGroups(List.of(id)).all()).get(id));
    } catch (GroupIdNotFoundException | UnsupportedVersionException e) {
      return Optional.empty();
    }
    Map<String, List<TopicPartition>> inputs = new HashMap<>();
    for (StreamsGroupSubtopologyDescription subtopology : group.subtopologies()) {
      inputs.put(
          subtopology.subtopologyId(),
          Stream.concat(
                  subtopology.sourceTopics().stream(),
                  subtopology.repartitionSourceTopics().keySet().stream())
              .flatMap(topic -> cluster.partitions(topic).stream())
              .toList());
    }
    return Optional.of(
        new GroupView(
            group.groupState().toString(),
            group.members().stream().map(member -> member(member, inputs)).toList(),
            false,
            false));
  }

  /** A task reads the partition with its own number of each input that has one. */
  private static Member member(
      StreamsGroupMemberDescription member, Map<String, List<TopicPartition>> inputs) {
    Set<PartitionId> read = new HashSet<>();
    for (StreamsGroupMemberAssignment.TaskIds tasks : member.assignment().activeTasks()) {
      for (TopicPartition input : inputs.getOrDefault(tasks.subtopologyId(), List.of())) {
        if (tasks.partitions().contains(input.partition())) {
          read.add(new PartitionId(input.topic(), input.partition()));
        }
      }
    }
    return new MemberValue(member.memberId(), member.clientId(), member.instanceId(), read);
  }
}

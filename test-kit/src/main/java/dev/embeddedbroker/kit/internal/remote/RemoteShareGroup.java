package dev.embeddedbroker.kit.internal.remote;

import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ShareGroupDescription;
import org.apache.kafka.clients.admin.ShareMemberDescription;
import org.apache.kafka.clients.admin.SharePartitionOffsetInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/**
 * What real Kafka tells of a share group. It needs kafka-clients 4.2, so load it only with that.
 */
final class RemoteShareGroup {
  private RemoteShareGroup() {}

  static Optional<GroupView> view(RemoteCluster cluster, String id) {
    try {
      ShareGroupDescription group =
          Objects.requireNonNull(
              cluster.get(cluster.admin().describeShareGroups(List.of(id)).all()).get(id));
      // Kafka calls the group stable from its first heartbeat, before it has assigned anything.
      boolean assigned =
          group.members().stream()
              .allMatch(
                  member ->
                      member.memberEpoch() == group.groupEpoch()
                          && !member.assignment().topicPartitions().isEmpty());
      return Optional.of(
          new GroupView(
              assigned ? group.groupState().toString() : "Assigning",
              group.members().stream().map(RemoteShareGroup::member).toList(),
              true,
              false));
    } catch (GroupIdNotFoundException | UnsupportedVersionException e) {
      return Optional.empty();
    }
  }

  /** Kafka reports a start offset one acknowledgement late, but with no lag it must be the end. */
  static Map<TopicPartition, Long> startOffsets(RemoteCluster cluster, String id) {
    Map<TopicPartition, Long> ends = cluster.endOffsets(offsets(cluster, id).keySet());
    Map<TopicPartition, Long> starts = new HashMap<>();
    offsets(cluster, id)
        .forEach(
            (partition, info) ->
                starts.put(
                    partition,
                    Math.max(
                        info.startOffset(),
                        info.lag().orElse(1L) == 0 ? ends.getOrDefault(partition, 0L) : 0)));
    return starts;
  }

  /** The offsets that are not finished. Those of markers and aborted records are among them. */
  static Map<TopicPartition, Long> unfinished(RemoteCluster cluster, String id) {
    Map<TopicPartition, Long> counts = new HashMap<>();
    offsets(cluster, id)
        .forEach((partition, info) -> info.lag().ifPresent(lag -> counts.put(partition, lag)));
    return counts;
  }

  private static Map<TopicPartition, SharePartitionOffsetInfo> offsets(
      RemoteCluster cluster, String id) {
    Map<TopicPartition, SharePartitionOffsetInfo> offsets =
        new HashMap<>(
            cluster.get(
                cluster
                    .admin()
                    .listShareGroupOffsets(Map.of(id, new ListShareGroupOffsetsSpec()))
                    .partitionsToOffsetInfo(id)));
    offsets.values().removeIf(Objects::isNull);
    return offsets;
  }

  private static Member member(ShareMemberDescription member) {
    return new MemberValue(
        member.consumerId(),
        member.clientId(),
        Optional.empty(),
        member.assignment().topicPartitions().stream()
            .map(partition -> new PartitionId(partition.topic(), partition.partition()))
            .collect(Collectors.toSet()));
  }
}

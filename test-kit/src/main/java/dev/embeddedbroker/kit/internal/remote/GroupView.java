package dev.embeddedbroker.kit.internal.remote;

import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/**
 * A group on real Kafka at one moment. Its state has Kafka's name.
 *
 * @param onlyCommits whether it has never had a member, as a group of consumers that assign does
 *     not
 */
record GroupView(String state, List<Member> members, boolean isShareGroup, boolean onlyCommits) {
  static final GroupView ABSENT = new GroupView("Dead", List.of(), false, false);

  static GroupView of(RemoteCluster cluster, String id) {
    try {
      ConsumerGroupDescription group =
          Objects.requireNonNull(
              cluster.get(cluster.admin().describeConsumerGroups(List.of(id)).all()).get(id));
      return new GroupView(
          Renamed.call(group, "groupState", "state").toString(),
          group.members().stream().map(GroupView::member).toList(),
          false,
          group.isSimpleConsumerGroup());
    } catch (GroupIdNotFoundException e) {
      Optional<GroupView> share =
          adminHas("SharePartitionOffsetInfo")
              ? RemoteShareGroup.view(cluster, id)
              : Optional.empty();
      return share
          .or(
              () ->
                  adminHas("StreamsGroupDescription")
                      ? RemoteStreamsGroup.view(cluster, id)
                      : Optional.empty())
          .orElse(ABSENT);
    }
  }

  private static boolean adminHas(String className) {
    try {
      Class.forName(
          "org.apache.kafka.clients.admin." + className, false, Admin.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException olderClient) {
      return false;
    }
  }

  boolean exists() {
    return !state.equals(ABSENT.state);
  }

  /** Kafka tells nobody what a member subscribes to, only what it is assigned. */
  Set<String> topics() {
    return members.stream()
        .flatMap(member -> member.assignment().stream())
        .map(PartitionId::topic)
        .collect(Collectors.toSet());
  }

  boolean isSettled() {
    return !exists() || state.equals("Empty") || state.equals("Stable");
  }

  private static Member member(MemberDescription member) {
    return new MemberValue(
        member.consumerId(),
        member.clientId(),
        member.groupInstanceId(),
        member.assignment().topicPartitions().stream()
            .map(partition -> new PartitionId(partition.topic(), partition.partition()))
            .collect(Collectors.toSet()));
  }
}

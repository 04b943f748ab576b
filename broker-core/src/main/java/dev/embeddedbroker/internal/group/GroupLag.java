package dev.embeddedbroker.internal.group;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.shared.wait.CaughtUp;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** How far a group is behind. */
public final class GroupLag {
  private GroupLag() {}

  /** The committed records past the group's commit, on each partition that it reads. */
  public static SortedMap<PartitionId, Long> byPartition(Groups groups, String groupId) {
    return new TreeMap<>(unsorted(groups, groupId));
  }

  /** Where the group goes on from: its commits, or a share group's start offsets. */
  public static SortedMap<PartitionId, Long> committed(Groups groups, String groupId) {
    if (groups.find(groupId) instanceof OwnOffsets own) {
      return own.startOffsets();
    }
    SortedMap<PartitionId, Long> offsets = new TreeMap<>();
    groups.offsets().of(groupId).forEach((id, commit) -> offsets.put(id, commit.offset()));
    return offsets;
  }

  public static long total(Groups groups, String groupId) {
    return unsorted(groups, groupId).values().stream().mapToLong(Long::longValue).sum();
  }

  // Each rebalance asks for the total twice, and sorting would be most of the cost.
  private static Map<PartitionId, Long> unsorted(Groups groups, String groupId) {
    GroupState group = groups.find(groupId);
    if (group instanceof OwnOffsets own) {
      return own.lag();
    }
    Set<PartitionId> partitions =
        CaughtUp.partitions(
            groups.offsets().of(groupId).keySet(),
            group == null ? List.of() : group.members(),
            group == null ? Set.of() : groups.subscriptions().of(group),
            name -> {
              ClusterTopic topic = groups.cluster().topic(name);
              return topic == null ? 0 : topic.partitions().size();
            });
    Map<PartitionId, Long> lag = new HashMap<>();
    for (PartitionId id : partitions) {
      Partition partition = groups.cluster().partition(id);
      if (partition != null) {
        CommittedOffset committed = groups.offsets().find(groupId, id);
        long from = committed == null ? 0 : committed.offset();
        lag.put(id, partition.hasLog() ? partition.log().countCommittedFrom(from) : 0);
      }
    }
    return lag;
  }
}

package dev.embeddedbroker.internal.shared.wait;

import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.shared.text.Words;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;

/** What it means, on every target, that a group has caught up. */
public final class CaughtUp {
  private CaughtUp() {}

  /**
   * The partitions on which a group can lag. A subscribed topic counts whole, since a member may
   * not know of a new partition yet, or may have closed before it committed there.
   */
  public static Set<PartitionId> partitions(
      Collection<PartitionId> committed,
      Collection<? extends Member> members,
      Collection<String> subscribed,
      ToIntFunction<String> partitionCount) {
    Set<PartitionId> partitions = new HashSet<>(committed);
    members.forEach(member -> partitions.addAll(member.assignment()));
    for (String topic : subscribed) {
      for (int index = partitionCount.applyAsInt(topic) - 1; index >= 0; index--) {
        partitions.add(new PartitionId(topic, index));
      }
    }
    return partitions;
  }

  /** A group that reads nothing has not caught up: its consumer may be about to start. */
  public static boolean holds(boolean rebalancing, Map<?, Long> lag) {
    return !rebalancing && !lag.isEmpty() && lag.values().stream().allMatch(count -> count == 0);
  }

  public static String explainEarlyCommit(Backlog.Unfinished member) {
    return "Consumer "
        + Words.quoted(member.id())
        + " has not polled since its automatic commit, which may cover records that it is still at work on.";
  }
}

package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.Fault;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.group.CommittedOffset;
import dev.embeddedbroker.internal.group.GroupLag;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.value.Deadlines;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The embedded {@link Group}. */
final class GroupHandle implements Group {
  private final Loop loop;
  private final Obligations obligations;
  private final String id;

  GroupHandle(Loop loop, Obligations obligations, String id) {
    this.loop = loop;
    this.obligations = obligations;
    this.id = id;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public boolean exists() {
    return loop.call(parts -> parts.domain.groups().find(id) != null);
  }

  @Override
  public List<Member> members() {
    return loop.call(this::members);
  }

  @Override
  public Map<PartitionId, Long> committedOffsets() {
    return loop.call(
        parts -> {
          Map<PartitionId, Long> offsets = new TreeMap<>();
          parts
              .domain
              .groups()
              .offsets()
              .of(id)
              .forEach((partition, committed) -> offsets.put(partition, committed.offset()));
          return Collections.unmodifiableMap(offsets);
        });
  }

  @Override
  public long lag() {
    return loop.call(parts -> GroupLag.total(parts.domain.groups(), id));
  }

  @Override
  public List<Member> awaitStable(int members, Duration timeout) {
    if (members < 0) {
      throw new IllegalArgumentException("Cannot wait for " + members + " members");
    }
    return loop.await(
        timeout,
        parts ->
            isSettled(parts)
                ? Optional.of(members(parts)).filter(now -> now.size() == members)
                : Optional.empty(),
        parts ->
            "Group \""
                + id
                + "\" was not stable with "
                + members
                + " member(s) within "
                + Deadlines.inWords(timeout)
                + ": "
                + describe(parts));
  }

  @Override
  public void awaitCaughtUp(Duration timeout) {
    loop.await(
        timeout,
        parts -> {
          Map<PartitionId, Long> lag = GroupLag.byPartition(parts.domain.groups(), id);
          return isSettled(parts) && !lag.isEmpty() && lag.values().stream().allMatch(n -> n == 0)
              ? Optional.of(true)
              : Optional.empty();
        },
        parts ->
            "Group \""
                + id
                + "\" did not catch up within "
                + Deadlines.inWords(timeout)
                + ": "
                + describeLag(parts)
                + describe(parts));
  }

  @Override
  public Fault rebalanceBeforeNextCommit() {
    return obligations.arm(board -> board.rebalanceBeforeNextCommit(id));
  }

  @Override
  public void forceRebalance() {
    loop.change(
        parts -> {
          GroupState group = parts.domain.groups().find(id);
          if (group == null || group.isEmpty()) {
            throw new IllegalStateException(
                "Group \"" + id + "\" has no members to rebalance: " + describe(parts));
          }
          group.forceRebalance();
        });
  }

  @Override
  public void evict(Member member) {
    String memberId = member.memberId();
    loop.change(
        parts -> {
          GroupState group = parts.domain.groups().find(id);
          if (group == null || !group.evict(memberId)) {
            throw new IllegalStateException(
                "Group \"" + id + "\" has no member " + memberId + ": " + describe(parts));
          }
        });
  }

  @Override
  public Fault holdRebalance() {
    return obligations.arm(board -> board.holdRebalance(id));
  }

  @Override
  public void rewind() {
    loop.change(parts -> parts.faults.redelivery().rewind(id));
  }

  @Override
  public void rewind(Map<PartitionId, Long> offsets) {
    Map<PartitionId, Long> copy = Map.copyOf(offsets);
    loop.change(parts -> parts.faults.redelivery().rewind(id, copy));
  }

  @Override
  public String toString() {
    return "Group " + id;
  }

  private List<Member> members(Assembly parts) {
    GroupState group = parts.domain.groups().find(id);
    return group == null ? List.of() : List.copyOf(group.members());
  }

  private boolean isSettled(Assembly parts) {
    GroupState group = parts.domain.groups().find(id);
    return group == null || group.isEmpty() || group.isStable();
  }

  private String describeLag(Assembly parts) {
    Groups groups = parts.domain.groups();
    StringBuilder text = new StringBuilder();
    GroupLag.byPartition(groups, id)
        .forEach(
            (partitionId, lag) -> {
              CommittedOffset committed = groups.offsets().find(id, partitionId);
              Partition partition = groups.cluster().partition(partitionId);
              if (lag > 0 && partition != null) {
                text.append(
                    "lag "
                        + lag
                        + " on "
                        + partitionId
                        + " ("
                        + (committed == null ? "no commit" : "committed " + committed.offset())
                        + ", end "
                        + partition.log().endOffset()
                        + "); ");
              }
            });
    return text.toString();
  }

  private String describe(Assembly parts) {
    Groups groups = parts.domain.groups();
    GroupState group = groups.find(id);
    return group == null
        ? "it does not exist. The groups are "
            + groups.all().stream().map(GroupState::id).toList()
            + "."
        : "it is " + group.stateName() + " with the members " + group.members() + ".";
  }
}

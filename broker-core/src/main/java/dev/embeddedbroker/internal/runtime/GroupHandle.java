package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.Fault;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.Rebalance;
import dev.embeddedbroker.internal.group.GroupLag;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.text.Words;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
        parts -> Collections.unmodifiableMap(GroupLag.committed(parts.domain.groups(), id)));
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
                + Words.duration(timeout)
                + ": "
                + parts.reporter().whyNotStable(id));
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
                + Words.duration(timeout)
                + ": "
                + parts.reporter().whyBehind(id));
  }

  @Override
  public List<Rebalance> rebalances() {
    return loop.call(parts -> parts.history.rebalances(id));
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
                "Group \"" + id + "\" has no members to rebalance: " + parts.reporter().state(id));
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
                "Group \""
                    + id
                    + "\" has no member "
                    + memberId
                    + ": "
                    + parts.reporter().state(id));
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
}

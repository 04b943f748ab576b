package dev.embeddedbroker.internal.handle;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.Member;
import dev.embeddedbroker.Node;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.Rebalance;
import dev.embeddedbroker.Rival;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.fault.RivalMember;
import dev.embeddedbroker.internal.group.GroupLag;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.loop.Assembly;
import dev.embeddedbroker.internal.loop.Loop;
import dev.embeddedbroker.internal.loop.Wakeups;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.wait.Backlog;
import dev.embeddedbroker.internal.shared.wait.CaughtUp;
import dev.embeddedbroker.internal.shared.wait.PositionWait;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** The embedded {@link Group}. */
public final class GroupHandle implements Group {
  private final Loop loop;
  private final Verification verification;
  private final String id;

  private final Broker broker;

  public GroupHandle(Broker broker, Loop loop, Verification verification, String id) {
    this.broker = broker;
    this.loop = loop;
    this.verification = verification;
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
  public List<Member> awaitStable(int members) {
    return awaitStable(members, loop.defaultTimeout());
  }

  @Override
  public List<Member> awaitStable(int members, Duration timeout) {
    if (members < 0) {
      throw new IllegalArgumentException("Cannot wait for " + members + " members");
    }
    Function<Assembly, String> explanation =
        parts ->
            "Group "
                + Words.quoted(id)
                + " was not stable with "
                + members
                + " member(s) within "
                + Words.duration(timeout)
                + ": "
                + parts.reporter().whyNotStable(id);
    PositionWait positions = new PositionWait();
    return loop.tryAwait(
            Wakeups.ALL_BUT_WRITES,
            timeout,
            parts -> stable(parts, members),
            stable ->
                stable.filter(
                    now ->
                        now.silence.isEmpty() || positions.givesUpAfter(now.silence.getAsLong())),
            explanation)
        .orElseGet(
            () ->
                loop.await(
                    Wakeups.ALL_BUT_WRITES,
                    Duration.ZERO,
                    parts -> stable(parts, members),
                    explanation))
        .members;
  }

  @Override
  public void awaitCaughtUp() {
    awaitCaughtUp(loop.defaultTimeout());
  }

  @Override
  public void awaitCaughtUp(Duration timeout) {
    loop.await(
        Wakeups.ALL_BUT_WRITES,
        timeout,
        parts ->
            Optional.of(GroupLag.byPartition(parts.domain.groups(), id))
                .filter(lag -> CaughtUp.holds(!isSettled(parts), lag))
                .map(none -> parts.positions.earlyCommitters(id)),
        committed ->
            committed.filter(
                early -> early.stream().allMatch(verification.idle.observer()::isUnattended)),
        parts ->
            "Group "
                + Words.quoted(id)
                + " did not catch up within "
                + Words.duration(timeout)
                + ": "
                + whyBehind(parts));
  }

  @Override
  public List<Rebalance> rebalances() {
    return loop.call(parts -> parts.history.rebalances(id));
  }

  @Override
  public Fault rebalanceBeforeNextCommit() {
    return verification.arm(board -> board.rebalanceBeforeNextCommit(id));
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
  public Rival addRival() {
    RivalMember rival = loop.call(parts -> parts.addRival(id));
    return new Rival() {
      @Override
      public void leave() {
        loop.change(parts -> rival.leave());
      }

      @Override
      public void die() {
        loop.change(parts -> rival.die());
      }
    };
  }

  @Override
  public Node coordinator() {
    int leader =
        loop.call(parts -> parts.domain.cluster().homeOf(InternalTopic.OFFSETS, id).leader());
    if (leader == Partition.NO_LEADER) {
      throw new IllegalStateException("Group " + Words.quoted(id) + " has no coordinator");
    }
    return broker.node(leader);
  }

  @Override
  public void moveCoordinator(int nodeId) {
    loop.change(
        parts ->
            parts
                .leadership()
                .moveLeader(parts.domain.cluster().homeOf(InternalTopic.OFFSETS, id), nodeId));
  }

  @Override
  public Fault holdRebalance() {
    return verification.arm(board -> board.holdRebalance(id));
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

  private String whyBehind(Assembly parts) {
    List<Backlog.Unfinished> early = parts.positions.earlyCommitters(id);
    return early.isEmpty() || GroupLag.total(parts.domain.groups(), id) > 0
        ? parts.reporter().whyBehind(id)
        : "it has no lag.\n" + CaughtUp.explainEarlyCommit(early.get(0));
  }

  private List<Member> members(Assembly parts) {
    GroupState group = parts.domain.groups().find(id);
    return group == null ? List.of() : List.copyOf(group.members());
  }

  private Optional<Stable> stable(Assembly parts, int size) {
    GroupState group = parts.domain.groups().find(id);
    return Optional.of(parts)
        .filter(this::isSettled)
        .map(this::members)
        .filter(members -> members.size() == size)
        .map(
            members ->
                new Stable(
                    members,
                    group == null
                        ? OptionalLong.empty()
                        : parts.positions.silenceOfUnplaced(group)));
  }

  private boolean isSettled(Assembly parts) {
    GroupState group = parts.domain.groups().find(id);
    return group == null || group.isEmpty() || group.isStable();
  }

  /**
   * @param silence that of the members that do not know yet where they start
   */
  private record Stable(List<Member> members, OptionalLong silence) {}
}

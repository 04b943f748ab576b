package dev.embeddedbroker.internal.group.streams;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.epoch.MemberTimers.Timeout;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How members enter, change and leave a streams group. */
final class StreamsMembership {
  private final StreamsGroup group;

  StreamsMembership(StreamsGroup group) {
    this.group = group;
  }

  /** The member that a join is from. A new one is not in the group until it has a profile. */
  StreamsMember joining(String memberId, @Nullable String instanceId) {
    StreamsMember predecessor = group.members.findStatic(instanceId);
    StreamsMember namesake = group.members.find(memberId);
    if (predecessor == null) {
      return namesake != null ? namesake : new StreamsMember(memberId, group.groups.time());
    }
    if (namesake != null && namesake != predecessor) {
      group.rebalancer.trigger(RebalanceCause.UNKNOWN, group.valueOf(namesake));
      drop(namesake);
    }
    // The successor of a static member takes over all that it had, so nothing rebalances.
    drop(predecessor);
    StreamsMember successor = new StreamsMember(memberId, group.groups.time());
    setProfile(successor, predecessor.profile);
    group.assignment.setTarget(successor, predecessor.target());
    group.assignment.setProgress(successor, predecessor.progress.inherited());
    return successor;
  }

  /** Applies what the member now says of itself. */
  void update(StreamsMember member, StreamsProfile next, @Nullable String sentInstanceId) {
    boolean isNew = group.members.find(member.id()) == null;
    if (!isNew && next.equals(member.profile)) {
      return;
    }
    if (isNew || sentInstanceId == null || !next.isAssignedLike(member.profile)) {
      group.rebalancer.trigger(
          isNew ? RebalanceCause.MEMBER_JOINED : RebalanceCause.UNKNOWN,
          StreamsGroup.valueOf(member.id(), next, group.partitionsOf(member)));
    }
    setProfile(member, next);
  }

  void remove(StreamsMember member, RebalanceCause cause) {
    group.rebalancer.trigger(cause, group.valueOf(member));
    drop(member);
    if (group.isEmpty()) {
      group.shutdownRequester = null;
    }
    group.rebalancer.bumpEpochIfDue();
    group.commit();
  }

  void leaveForNow(StreamsMember member) {
    member.timers.cancel(Timeout.REBALANCE);
    // Its session is now the time that it has to return in, which a jump of the clock uses up.
    member.timers.heardFrom(null);
    group.assignment.setProgress(member, member.progress.away());
    report(member, Set.of());
    group.commit();
  }

  /** Tells the listeners what the member may consume, if that is news. */
  void report(StreamsMember member, Set<PartitionId> partitions) {
    if (!partitions.equals(member.reported)) {
      member.reported = partitions;
      group
          .groups
          .listeners()
          .ownershipChanged(group, StreamsGroup.valueOf(member.id(), member.profile, partitions));
    }
  }

  void renewSession(StreamsMember member) {
    member.timers.expect(
        Timeout.SESSION,
        group.config().getInt("streams.session.timeout.ms"),
        () -> remove(member, RebalanceCause.SESSION_TIMED_OUT));
  }

  /** Gives the member its time to give up tasks, if it has any to give up. */
  void timeRevocation(StreamsMember member) {
    if (member.progress.revoking().isEmpty()) {
      member.timers.cancel(Timeout.REBALANCE);
    } else {
      member.timers.expectInPoll(
          Timeout.REBALANCE, member.profile.rebalanceTimeout(), cause -> remove(member, cause));
    }
  }

  /** A new coordinator gives every member its full time, and without one no time runs. */
  void restartTimers(boolean hasCoordinator) {
    for (StreamsMember member : group.members.all()) {
      member.timers.cancelAll();
      if (hasCoordinator) {
        renewSession(member);
        timeRevocation(member);
      }
    }
  }

  private void setProfile(StreamsMember member, StreamsProfile profile) {
    String formerInstanceId = member.instanceId();
    member.profile = profile;
    group.members.put(member, formerInstanceId);
    group.records.profile(member);
  }

  private void drop(StreamsMember member) {
    member.timers.cancelAll();
    group.members.remove(member);
    group.assignment.forget(member);
    group.records.memberGone(member);
    report(member, Set.of());
  }
}

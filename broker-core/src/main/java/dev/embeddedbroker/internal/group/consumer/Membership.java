package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.epoch.MemberTimers.Timeout;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How members of either protocol enter, change and leave a consumer group. */
final class Membership {
  private final ConsumerGroup group;

  Membership(ConsumerGroup group) {
    this.group = group;
  }

  /** The member that a join is from. A new one is not in the group until it has a profile. */
  ConsumerMember joining(String memberId, @Nullable String instanceId) {
    ConsumerMember predecessor = group.roster.findStatic(instanceId);
    ConsumerMember namesake = group.roster.find(memberId);
    if (predecessor == null) {
      return namesake != null ? namesake : new ConsumerMember(memberId, group.groups.time());
    }
    if (namesake != null && namesake != predecessor) {
      group.rebalancer.trigger(RebalanceCause.UNKNOWN, group.valueOf(namesake));
      drop(namesake);
    }
    return succeed(predecessor, memberId);
  }

  /** Applies what the member now says of itself. Returns whether its subscription has changed. */
  boolean update(ConsumerMember member, Profile next, Predicate<String> mayDescribe) {
    Profile before = member.profile;
    if (next.equals(before)) {
      return false;
    }
    boolean isNew = group.roster.find(member.id()) == null;
    boolean resubscribes = group.subscriptions.mattersToAssignment(before, next, mayDescribe);
    if (resubscribes || group.assignors.wouldChange(before.assignor(), next.assignor())) {
      RebalanceCause change =
          resubscribes ? RebalanceCause.SUBSCRIPTION_CHANGED : RebalanceCause.UNKNOWN;
      group.rebalancer.trigger(
          isNew ? RebalanceCause.MEMBER_JOINED : change,
          group.valueOf(member.id(), next, member.held()));
    }
    setProfile(member, next, mayDescribe);
    return !next.subscribesLike(before);
  }

  void setProfile(ConsumerMember member, Profile next, Predicate<String> mayDescribe) {
    Profile before = member.profile;
    group.roster.setProfile(member, next);
    group.records.profile(member);
    group.subscriptions.add(next, mayDescribe);
    group.subscriptions.remove(before);
    group.assignors.changeVote(before.assignor(), next.assignor());
  }

  void remove(ConsumerMember member, RebalanceCause cause) {
    remove(Map.of(member, cause));
  }

  void remove(Map<ConsumerMember, RebalanceCause> leavers) {
    leavers.forEach(
        (member, cause) -> {
          group.rebalancer.trigger(cause, group.valueOf(member));
          drop(member);
        });
    if (Migration.mayDowngrade(group)) {
      Migration.downgrade(group, /* rebalance= */ true);
    } else {
      group.rebalancer.bumpEpochIfDue();
      group.commit();
    }
  }

  /** Tells the listeners what the member may consume, if that is news. */
  void report(ConsumerMember member, Set<PartitionKey> partitions) {
    if (!partitions.equals(member.reported)) {
      member.reported = partitions;
      group
          .groups
          .listeners()
          .ownershipChanged(group, group.valueOf(member.id(), member.profile, partitions));
    }
  }

  void renewSession(ConsumerMember member) {
    var classic = member.profile.classic();
    member.timers.expect(
        Timeout.SESSION,
        classic != null
            ? classic.sessionTimeoutMs()
            : group.config().getInt("consumer.session.timeout.ms"),
        () -> remove(member, RebalanceCause.SESSION_TIMED_OUT));
  }

  void expectInRebalance(ConsumerMember member, Timeout timeout) {
    member.timers.expectInPoll(
        timeout, member.profile.rebalanceTimeout(), cause -> remove(member, cause));
  }

  /** A new coordinator gives every member its full time, and without one no time runs. */
  void restartTimers(boolean hasCoordinator) {
    for (ConsumerMember member : group.roster.all()) {
      member.timers.cancelAll();
      if (hasCoordinator) {
        renewSession(member);
        if (group.classicMembers.hasYetToSync(member)) {
          expectInRebalance(member, Timeout.SYNC);
        }
        if (!member.progress.revoking().isEmpty()) {
          expectInRebalance(member, Timeout.REBALANCE);
        }
      }
    }
  }

  // The successor of a static member takes over all that it had, so nothing rebalances.
  private ConsumerMember succeed(ConsumerMember predecessor, String memberId) {
    Set<PartitionKey> target = group.assignment.targetOf(predecessor);
    unlist(predecessor);
    ConsumerMember successor = new ConsumerMember(memberId, group.groups.time());
    group.roster.setProfile(successor, predecessor.profile);
    group.records.profile(successor);
    group.assignment.setTarget(successor, target);
    group.assignment.setProgress(successor, predecessor.progress.inherited());
    return successor;
  }

  private void drop(ConsumerMember member) {
    unlist(member);
    group.subscriptions.remove(member.profile);
    group.assignors.changeVote(member.profile.assignor(), null);
  }

  private void unlist(ConsumerMember member) {
    member.timers.cancelAll();
    group.roster.remove(member);
    group.assignment.forget(member);
    group.classicMembers.forget(member);
    group.records.memberGone(member);
    report(member, Set.of());
  }
}

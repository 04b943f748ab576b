package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.group.epoch.MemberTimers.Timeout;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import java.util.Map;
import java.util.Set;

/** Serves the members of a group that speak the consumer protocol. */
final class Heartbeats {

  private final ConsumerGroup group;

  Heartbeats(ConsumerGroup group) {
    this.group = group;
  }

  /** Makes every check that can refuse a heartbeat, so that a refused one changes nothing. */
  void check(Heartbeat heartbeat) {
    group.roster.requireRoom(heartbeat.memberId(), heartbeat.instanceId(), group.maxSize());
    if (heartbeat.isJoin()) {
      group.roster.requireReleased(heartbeat.memberId(), heartbeat.instanceId());
    } else {
      Progress progress =
          group.roster.require(heartbeat.memberId(), heartbeat.instanceId()).progress;
      Set<PartitionKey> owned = heartbeat.owned();
      Epochs.check(
          "The consumer group member",
          heartbeat.epoch(),
          progress.epoch(),
          () ->
              heartbeat.epoch() == progress.previousEpoch()
                  && owned != null
                  && progress.assigned().keySet().containsAll(owned));
    }
    group.subscriptions.check(heartbeat.regex());
  }

  /** Serves a heartbeat that has passed {@link #check}. */
  Heartbeat.Answer serve(Heartbeat heartbeat) {
    ConsumerMember member =
        heartbeat.isJoin()
            ? group.membership.joining(heartbeat.memberId(), heartbeat.instanceId())
            : group.roster.require(heartbeat.memberId());
    Map<PartitionKey, Integer> before = member.progress.assigned();
    member.timers.heardFrom(heartbeat.caller().peer());
    boolean resubscribed =
        group.membership.update(member, member.profile.after(heartbeat), heartbeat.mayDescribe());
    if (group.subscriptions.isRematchDue() && group.subscriptions.rematch()) {
      group.rebalancer.trigger(RebalanceCause.SUBSCRIPTION_CHANGED, null);
    }
    group.rebalancer.assignIfDue();
    if (group.assignment.reconcile(member, heartbeat.owned(), resubscribed)) {
      if (member.progress.step() == Progress.Step.UNREVOKED_PARTITIONS) {
        group.membership.expectInRebalance(member, Timeout.REBALANCE);
      } else {
        member.timers.cancel(Timeout.REBALANCE);
      }
      group.membership.report(member, member.held());
    }
    group.membership.renewSession(member);
    group.commit();
    Map<PartitionKey, Integer> assigned = member.progress.assigned();
    boolean isNews = heartbeat.isJoin() || heartbeat.isFull() || !assigned.equals(before);
    return new Heartbeat.Answer(
        member.id(),
        member.epoch(),
        group.config().getInt("consumer.heartbeat.interval.ms"),
        isNews ? assigned.keySet() : null);
  }

  Heartbeat.Answer leave(Heartbeat heartbeat) {
    ConsumerMember member = group.roster.require(heartbeat.memberId(), heartbeat.instanceId());
    if (heartbeat.epoch() == Epochs.LEAVE_FOR_NOW) {
      member.timers.cancel(Timeout.REBALANCE);
      // Its session is now the time that it has to return in, which a jump of the clock uses up.
      member.timers.heardFrom(null);
      group.assignment.setProgress(member, member.progress.away());
      group.membership.report(member, Set.of());
      group.commit();
    } else {
      group.membership.remove(member, causeOfLeave(member, heartbeat));
    }
    return new Heartbeat.Answer(member.id(), heartbeat.epoch(), 0, null);
  }

  // A leave carries no reason, and a client also sends one when its poll interval runs out. That
  // is ruled out if it gives up its subscription too, or has not been here for so long.
  private RebalanceCause causeOfLeave(ConsumerMember member, Heartbeat heartbeat) {
    Profile last = member.profile.after(heartbeat);

    boolean unsubscribed = last.topics().isEmpty() && last.regex().isEmpty();
    return unsubscribed || !member.timers.mayHaveMissedPoll(last.rebalanceTimeout())
        ? RebalanceCause.MEMBER_LEFT
        : RebalanceCause.UNKNOWN;
  }
}

package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.group.epoch.MemberTimers.Timeout;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.protocol.Peer;
import java.util.Map;
import java.util.Set;

/** Serves the members of a group that speak the consumer protocol. */
final class Heartbeats {
  private static final int LONGEST_PRESET_MILLIS = 1000;
  private static final int MILLIS_FOR_EACH_MEMBER = 5;
  private static final int SMALL_GROUP = 20;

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
    if (group.isEmpty()) {
      group.assignment.beginGathering();
    }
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
    if (group.subscriptions.hasUnmatched()) {
      group.groups.time().scheduleInRealTime(group.subscriptions, 0, this::matchNewPatterns);
    }
    Map<PartitionKey, Integer> assigned = member.progress.assigned();
    boolean isNews = heartbeat.isJoin() || heartbeat.isFull() || !assigned.equals(before);
    return new Heartbeat.Answer(
        member.id(),
        member.epoch(),
        intervalFor(heartbeat.caller().peer()),
        isNews ? assigned.keySet() : null);
  }

  // A client gives a heartbeat one interval to be answered. After that librdkafka logs an error,
  // and the Java client spins, which in a large group starves the broker of the time to answer.
  private int intervalFor(Peer client) {
    int interval = group.config().getInt("consumer.heartbeat.interval.ms");
    boolean librdkafka =
        client.software().contains("rdkafka") || client.software().startsWith("confluent-kafka");
    int size = group.roster.size();
    if ((!librdkafka && size <= SMALL_GROUP)
        || !group.groups.configs().isPreset(group.id(), "consumer.heartbeat.interval.ms")) {
      return interval;
    }
    return Math.max(
        interval,
        librdkafka
            ? LONGEST_PRESET_MILLIS
            : Math.min(LONGEST_PRESET_MILLIS, size * MILLIS_FOR_EACH_MEMBER));
  }

  private void matchNewPatterns() {
    if (group.subscriptions.rematch()) {
      group.rebalancer.trigger(RebalanceCause.SUBSCRIPTION_CHANGED, null);
      group.commit();
    }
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

package dev.embeddedbroker.internal.group.share;

import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.group.epoch.TargetAssignment;
import dev.embeddedbroker.internal.value.MemberValue;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;
import org.apache.kafka.coordinator.group.assignor.SimpleAssignor;
import org.jspecify.annotations.Nullable;

/** A share group's epoch and its target assignment, which each member takes on in one step. */
final class ShareAssignment {
  private final TargetAssignment target = new TargetAssignment();
  private final ShareGroup group;
  private int epoch = Epochs.FIRST;
  private int targetEpoch = Epochs.FIRST;

  /** When the target was computed, or 0 if the next need not wait. */
  private long targetAt;

  private boolean epochDue;
  private boolean partitionsUnassigned;
  private boolean underWay;

  ShareAssignment(ShareGroup group) {
    this.group = group;
  }

  int epoch() {
    return epoch;
  }

  int targetEpoch() {
    return targetEpoch;
  }

  boolean isSettled() {
    return !epochDue
        && !partitionsUnassigned
        && epoch == targetEpoch
        && group.roster().stream().allMatch(member -> member.epoch == epoch);
  }

  /** Calls for a new epoch. All that happens before the next heartbeat shares one. */
  void trigger(RebalanceCause cause, @Nullable MemberValue member) {
    group.groups.listeners().rebalanceTriggered(group, cause, member);
    epochDue = true;
    underWay = true;
  }

  /** More partitions can be assigned. That is the second half of the rebalance that found them. */
  void partitionsReady() {
    partitionsUnassigned = true;
  }

  void bumpEpochIfDue() {
    if (epochDue || (partitionsUnassigned && epoch == targetEpoch)) {
      epochDue = false;
      epoch++;
      group.records.epoch(epoch, group.topics.hashOf(group.topics.idsOf(group.subscribedTopics())));
      if (group.isEmpty()) {
        setTargetEpoch(0);
      }
    }
  }

  /** Brings the target up to date, unless it is too soon after the last or a test holds it back. */
  void assignIfDue() {
    bumpEpochIfDue();
    if (epoch == targetEpoch || group.groups.isRebalanceHeld(group.id())) {
      return;
    }
    long now = group.groups.time().now();
    int interval = group.config().getInt("share.assignment.interval.ms");
    if (interval == 0 || now >= targetAt + interval) {
      assign();
      setTargetEpoch(now);
    }
  }

  /** Gives the member its target, less the topics that it no longer subscribes to. */
  void reconcile(ShareMember member, boolean resubscribed) {
    boolean behind = member.epoch != targetEpoch;
    if (!behind && !resubscribed) {
      return;
    }
    Set<Uuid> topicIds = group.topics.idsOf(member.profile.topics());
    Set<PartitionKey> next = target.keysOf(member.id());
    next.removeIf(key -> !topicIds.contains(key.topicId()));
    boolean moved = !next.equals(member.assigned);
    member.assigned = next;
    if (behind) {
      member.previousEpoch = member.epoch;
      member.epoch = targetEpoch;
    }
    if (behind || moved) {
      group.records.assignment(member);
    }
    if (behind && underWay && targetEpoch == epoch) {
      group.groups.listeners().memberRejoined(group, member.id());
    }
    if (moved) {
      group.groups.listeners().ownershipChanged(group, group.valueOf(member));
    }
  }

  void forget(ShareMember member) {
    target.remove(member.id());
  }

  void finishIfDone() {
    if (underWay && (group.isEmpty() || isSettled())) {
      underWay = false;
      group.groups.listeners().rebalanceFinished(group, epoch);
    }
  }

  private void setTargetEpoch(long computedAt) {
    targetEpoch = epoch;
    targetAt = computedAt;
    partitionsUnassigned = false;
    group.records.targetEpoch(epoch, computedAt);
  }

  private void assign() {
    Map<Set<String>, Set<Uuid>> subscriptions = new HashMap<>();
    Map<String, TargetAssignment.Subscriber> subscribers = new HashMap<>();
    for (ShareMember member : group.roster()) {
      subscribers.put(
          member.id(),
          new TargetAssignment.Subscriber(
              Optional.ofNullable(member.profile.rackId()),
              Optional.empty(),
              subscriptions.computeIfAbsent(member.profile.topics(), group.topics::idsOf)));
    }
    SubscriptionType type =
        subscriptions.size() == 1 ? SubscriptionType.HOMOGENEOUS : SubscriptionType.HETEROGENEOUS;
    for (String changed :
        target.compute(
            new SimpleAssignor(),
            subscribers,
            type,
            group.topics,
            key -> group.partition(key) != null)) {
      group.records.target(changed, target.keysOf(changed));
    }
  }
}

package dev.embeddedbroker.internal.group.share;

import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.group.epoch.Rebalancer;
import dev.embeddedbroker.internal.group.epoch.TargetAssignment;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;
import org.apache.kafka.coordinator.group.assignor.SimpleAssignor;

/** A share group's target assignment, which each member takes on in one step. */
final class ShareAssignment implements Rebalancer.Assignment {
  private final TargetAssignment target = new TargetAssignment();
  private final ShareGroup group;
  private boolean partitionsUnassigned;

  ShareAssignment(ShareGroup group) {
    this.group = group;
  }

  boolean isSettled() {
    return !partitionsUnassigned && group.rebalancer.isSettled();
  }

  /** More partitions can be assigned. That is the second half of the rebalance that found them. */
  void partitionsReady() {
    partitionsUnassigned = true;
  }

  void assignIfDue() {
    if (partitionsUnassigned && !group.rebalancer.isTargetStale()) {
      group.rebalancer.callForEpoch();
    }
    group.rebalancer.assignIfDue();
  }

  /** Gives the member its target, less the topics that it no longer subscribes to. */
  void reconcile(ShareMember member, boolean resubscribed) {
    int epochBefore = member.epoch;
    boolean behind = epochBefore != group.targetEpoch();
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
      member.epoch = group.targetEpoch();
      group.rebalancer.setReconciled(member, true);
    }
    if (behind || moved) {
      group.records.assignment(member);
    }
    group.rebalancer.memberStepped(member, epochBefore);
    if (moved) {
      group.groups.listeners().ownershipChanged(group, group.valueOf(member));
    }
  }

  void forget(ShareMember member) {
    target.remove(member.id());
    group.rebalancer.forget(member);
  }

  @Override
  public Collection<ShareMember> members() {
    return group.roster();
  }

  @Override
  public int intervalMillis() {
    return group.config().getInt("share.assignment.interval.ms");
  }

  @Override
  public void epochChanged(int epoch) {
    group.records.epoch(epoch, group.topics.hashOf(group.topics.idsOf(group.subscribedTopics())));
  }

  @Override
  public void targetEpochChanged(int targetEpoch, long computedAt) {
    partitionsUnassigned = false;
    group.records.targetEpoch(targetEpoch, computedAt);
  }

  @Override
  public void computeTarget() {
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

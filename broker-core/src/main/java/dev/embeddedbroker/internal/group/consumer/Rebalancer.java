package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.group.epoch.TargetAssignment;
import dev.embeddedbroker.internal.value.MemberValue;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;
import org.jspecify.annotations.Nullable;

/** A consumer group's epoch, its target assignment, and each member's way there. */
final class Rebalancer {
  /** The classic members that have joined and have yet to ask for their assignment. */
  final Set<ConsumerMember> unsynced = new HashSet<>();

  private final TargetAssignment target = new TargetAssignment();

  /** Kept up to date so that neither a heartbeat nor a test's wait has to scan the members. */
  private final Set<ConsumerMember> lagging = new HashSet<>();

  private final ConsumerGroup group;
  private int epoch = Epochs.FIRST;
  private int targetEpoch = Epochs.FIRST;

  /** When the target was computed, or 0 if the next need not wait. */
  private long targetAt;

  private Set<Uuid> knownTopics = new HashSet<>();
  private boolean epochDue;
  private boolean underWay;

  Rebalancer(ConsumerGroup group) {
    this.group = group;
  }

  int epoch() {
    return epoch;
  }

  int targetEpoch() {
    return targetEpoch;
  }

  Set<PartitionKey> targetOf(ConsumerMember member) {
    return target.keysOf(member.id());
  }

  String stateName() {
    if (group.isEmpty()) {
      return "Empty";
    }
    return epoch > targetEpoch ? "Assigning" : lagging.isEmpty() ? "Stable" : "Reconciling";
  }

  boolean isTargetStale() {
    return epochDue || epoch > targetEpoch;
  }

  boolean isSettled() {
    return !isTargetStale() && lagging.isEmpty() && unsynced.isEmpty();
  }

  boolean isUnderWay() {
    return underWay;
  }

  /** Calls for a new epoch. All that happens before the next heartbeat shares one. */
  void trigger(RebalanceCause cause, @Nullable MemberValue member) {
    group.groups.listeners().rebalanceTriggered(group, cause, member);
    epochDue = true;
    underWay = true;
  }

  /** A subscribed topic has come, gone or grown. */
  void topicChanged(Uuid topicId) {
    boolean exists = group.topics.numPartitions(topicId) >= 0;
    boolean grown = exists && !knownTopics.add(topicId);
    trigger(grown ? RebalanceCause.PARTITIONS_ADDED : RebalanceCause.SUBSCRIPTION_CHANGED, null);
  }

  void bumpEpochIfDue() {
    if (epochDue) {
      epochDue = false;
      epoch++;
      recordEpoch();
      if (group.isEmpty()) {
        setTargetEpoch(epoch, 0);
      }
    }
  }

  /** Brings the target up to date, unless it is too soon after the last or a test holds it back. */
  void assignIfDue() {
    bumpEpochIfDue();
    if (epoch == targetEpoch || isHeld()) {
      return;
    }
    long now = group.groups.time().now();
    int interval = group.config().getInt("consumer.assignment.interval.ms");
    if (interval == 0 || now >= targetAt + interval) {
      assign();
      setTargetEpoch(epoch, now);
    }
  }

  /** Takes the member one step towards its target. Returns whether anything changed. */
  boolean reconcile(
      ConsumerMember member, @Nullable Set<PartitionKey> owned, boolean resubscribed) {
    Progress now = member.progress;
    boolean staysPut = now.hasReached(targetEpoch) || now.isRevoking(owned);
    if (staysPut && !resubscribed) {
      return false;
    }
    Set<Uuid> topicIds = group.topics.idsOf(group.subscriptions.topicsOf(member.profile));
    Progress next;
    if (staysPut) {
      next = now.confinedTo(topicIds, owned);
    } else {
      Set<PartitionKey> goal = targetOf(member);
      goal.removeIf(partition -> !topicIds.contains(partition.topicId()));
      next = now.towards(targetEpoch, goal, owned, this::isFree);
    }
    if (next.equals(now)) {
      return false;
    }
    setProgress(member, next);
    if (underWay && next.epoch() != now.epoch() && next.epoch() == epoch) {
      group.groups.listeners().memberRejoined(group, member.id());
    }
    return true;
  }

  boolean waitsForOthers(ConsumerMember member) {
    return targetOf(member).stream()
        .anyMatch(
            partition -> !member.progress.assigned().containsKey(partition) && !isFree(partition));
  }

  void setProgress(ConsumerMember member, Progress progress) {
    group.roster.setProgress(member, progress);
    group.records.progress(member);
    if (progress.hasReached(targetEpoch)) {
      lagging.remove(member);
    } else {
      lagging.add(member);
    }
  }

  void setTarget(ConsumerMember member, Set<PartitionKey> partitions) {
    target.put(member.id(), partitions);
    group.records.target(member.id(), partitions);
  }

  void forget(ConsumerMember member) {
    target.remove(member.id());
    unsynced.remove(member);
    lagging.remove(member);
  }

  /** Carries on from a classic group's generation, and from its rebalance if it was in one. */
  void resumeAt(int generation, boolean rebalancing) {
    epoch = generation;
    underWay = rebalancing;
    recordEpoch();
    setTargetEpoch(generation, 0);
  }

  void finishIfDone() {
    if (underWay && (group.isEmpty() || group.isStable())) {
      underWay = false;
      group.groups.listeners().rebalanceFinished(group, epoch);
    }
  }

  private boolean isHeld() {
    return group.groups.isRebalanceHeld(group.id());
  }

  private boolean isFree(PartitionKey partition) {
    return !group.roster.isHeld(partition) && !isHeld();
  }

  private void recordEpoch() {
    knownTopics = group.topics.idsOf(group.subscriptions.topics());
    group.records.epoch(epoch, group.topics.hashOf(knownTopics));
  }

  private void setTargetEpoch(int next, long computedAt) {
    targetEpoch = next;
    targetAt = computedAt;
    lagging.addAll(group.roster.all());
    group.records.targetEpoch(next, computedAt);
  }

  private void assign() {
    Profile first = group.roster.all().iterator().next().profile;
    Set<Uuid> firstTopicIds = group.topics.idsOf(group.subscriptions.topicsOf(first));
    boolean alike = first.regex().isEmpty() || first.topics().isEmpty();
    Map<String, TargetAssignment.Subscriber> subscribers = new LinkedHashMap<>();
    for (ConsumerMember member : group.roster.all()) {
      Profile profile = member.profile;
      boolean likeFirst = profile.subscribesLike(first);
      alike &= likeFirst;
      subscribers.put(
          member.id(),
          new TargetAssignment.Subscriber(
              Optional.ofNullable(profile.rackId()),
              Optional.ofNullable(profile.instanceId()),
              likeFirst
                  ? firstTopicIds
                  : group.topics.idsOf(group.subscriptions.topicsOf(profile))));
    }
    SubscriptionType type = alike ? SubscriptionType.HOMOGENEOUS : SubscriptionType.HETEROGENEOUS;
    for (String changed :
        target.compute(group.assignors.create(), subscribers, type, group.topics)) {
      group.records.target(changed, target.keysOf(changed));
    }
  }
}

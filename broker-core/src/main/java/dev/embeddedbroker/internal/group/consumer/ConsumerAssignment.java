package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.Arrivals;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.group.epoch.Rebalancer;
import dev.embeddedbroker.internal.group.epoch.TargetAssignment;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;
import org.jspecify.annotations.Nullable;

/** A consumer group's target assignment, and each member's way there. */
final class ConsumerAssignment implements Rebalancer.Assignment {
  private static final long LONGEST_GATHERING_MILLIS = 10_000;

  private final TargetAssignment target = new TargetAssignment();
  private final ConsumerGroup group;
  private Set<Uuid> knownTopics = new HashSet<>();

  private Arrivals.@Nullable Gathering gathering;

  ConsumerAssignment(ConsumerGroup group) {
    this.group = group;
  }

  Set<PartitionKey> targetOf(ConsumerMember member) {
    return target.keysOf(member.id());
  }

  /** A subscribed topic has come, gone or grown. */
  void topicChanged(Uuid topicId) {
    boolean exists = group.topics.numPartitions(topicId) >= 0;
    boolean grown = exists && !knownTopics.add(topicId);
    group.rebalancer.trigger(
        grown ? RebalanceCause.PARTITIONS_ADDED : RebalanceCause.SUBSCRIPTION_CHANGED, null);
  }

  /** Takes the member one step towards its target. Returns whether anything changed. */
  boolean reconcile(
      ConsumerMember member, @Nullable Set<PartitionKey> owned, boolean resubscribed) {
    int targetEpoch = group.targetEpoch();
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
    group.rebalancer.memberStepped(member, now.epoch());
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
    group.rebalancer.setReconciled(member, progress.hasReached(group.targetEpoch()));
  }

  void setTarget(ConsumerMember member, Set<PartitionKey> partitions) {
    target.put(member.id(), partitions);
    group.records.target(member.id(), partitions);
  }

  void forget(ConsumerMember member) {
    target.remove(member.id());
    group.rebalancer.forget(member);
  }

  @Override
  public Collection<ConsumerMember> members() {
    return group.roster.all();
  }

  @Override
  public int intervalMillis() {
    return group.config().getInt("consumer.assignment.interval.ms");
  }

  @Override
  public void epochChanged(int epoch) {
    group.subscriptions.recordMatches();
    knownTopics = group.topics.idsOf(group.subscriptions.topics());
    group.records.epoch(epoch, group.topics.hashOf(knownTopics));
  }

  @Override
  public void targetEpochChanged(int targetEpoch, long computedAt) {
    group.records.targetEpoch(targetEpoch, computedAt);
  }

  /**
   * The first member has come. If it got every partition, the others would wait for it to take them
   * up and hand them over.
   */
  void beginGathering() {
    gathering = group.groups.arrivals().gather(group.id(), LONGEST_GATHERING_MILLIS);
  }

  @Override
  public boolean awaitsMembers() {
    return gathering != null && gathering.goesOn(false);
  }

  @Override
  public void computeTarget() {
    gathering = null;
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

  private boolean isFree(PartitionKey partition) {
    return !group.roster.isHeld(partition) && !group.rebalancer.isHeld();
  }
}

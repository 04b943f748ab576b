package dev.embeddedbroker.internal.group.streams;

import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.group.epoch.Rebalancer;
import dev.embeddedbroker.internal.group.epoch.TopicDescriber;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData.Status;
import org.jspecify.annotations.Nullable;

/** A streams group's target assignment, what it is computed from, and each member's way there. */
final class StreamsAssignment implements Rebalancer.Assignment {
  private static final int NOT_VALIDATED = -1;

  private final TaskHolders holders = new TaskHolders();
  private final StreamsGroup group;

  /** As of the last heartbeat, like the hash, the validated epoch and the assignor's configs. */
  private @Nullable TopicPlan plan;

  private Set<Uuid> knownTopics = new HashSet<>();
  private long topicsHash;
  private int validatedTopologyEpoch = NOT_VALIDATED;
  private TaskAssignor assignor;
  private boolean topicsChanged;

  StreamsAssignment(StreamsGroup group) {
    this.group = group;
    this.assignor = TaskAssignor.configuredBy(group.config());
  }

  @Nullable TopicPlan lastPlan() {
    return plan;
  }

  List<String> requiredTags() {
    return assignor.rackAwareTags();
  }

  /** Whether the topology's topics were fit to run its tasks at the last heartbeat. */
  boolean isReady() {
    return validatedTopologyEpoch == group.topology.epoch();
  }

  boolean isSettled() {
    return isReady() && !topicsChanged && group.rebalancer.isSettled();
  }

  /** A topic of the topology has come, gone or grown. The next heartbeat takes it from there. */
  void topicChanged(ClusterTopic topic) {
    topicsChanged = true;
    // Creating the internal topics is part of the rebalance that found them missing.
    boolean isOwnDoing =
        !isReady() && group.rebalancer.isUnderWay() && !group.topology.isSource(topic.name());
    if (!group.isEmpty() && !isOwnDoing) {
      boolean grown =
          group.groups.cluster().topic(topic.id()) != null && !knownTopics.add(topic.id());
      group.rebalancer.announce(
          grown ? RebalanceCause.PARTITIONS_ADDED : RebalanceCause.SUBSCRIPTION_CHANGED, null);
    }
  }

  /** The plan for the topics as they are. It may refuse, and changes nothing. */
  TopicPlan currentPlan() {
    return plan != null && !topicsChanged
        ? plan
        : TopicPlan.of(group.topology, group.groups.cluster());
  }

  /** Takes in the topics and the configs as they are, and calls for a new epoch if they differ. */
  void adopt(TopicPlan current) {
    if (plan == null || topicsChanged) {
      TopicDescriber topics = new TopicDescriber(group.groups.cluster());
      knownTopics = topics.idsOf(group.topology.requiredTopics());
      long hash = topics.hashOf(knownTopics);
      if (hash != topicsHash) {
        if (!group.rebalancer.isUnderWay()) {
          group.rebalancer.announce(RebalanceCause.SUBSCRIPTION_CHANGED, null);
        }
        group.rebalancer.callForEpoch();
      }
      topicsHash = hash;
      topicsChanged = false;
      plan = current;
      validatedTopologyEpoch = current.isReady() ? group.topology.epoch() : NOT_VALIDATED;
    }
    TaskAssignor wanted = TaskAssignor.configuredBy(group.config());
    if (!wanted.equals(assignor)) {
      if (!group.rebalancer.isEpochDue()) {
        group.rebalancer.trigger(RebalanceCause.CONFIG_CHANGED, null);
      }
      assignor = wanted;
    }
  }

  void forgetPlan() {
    plan = null;
  }

  /** Gives the other threads of a starting application the time to join before the first target. */
  void startInitialDelay() {
    int delay = group.config().getInt("streams.initial.rebalance.delay.ms");
    if (delay > 0 && !group.groups.time().isScheduled(this)) {
      group.groups.time().schedule(this, delay, group::assignNow);
    }
  }

  void cancelInitialDelay() {
    group.groups.time().cancel(this);
  }

  /** Brings the target up to date, or returns why that has to wait. */
  @Nullable Status assignIfDue() {
    group.rebalancer.bumpEpochIfDue();
    if (group.groups.time().isScheduled(this)) {
      return delayed("initial rebalance delay");
    }
    return plan != null && group.rebalancer.assignIfDue() ? delayed("assignment interval") : null;
  }

  /** Takes the member one step towards its target. Returns whether anything changed. */
  boolean reconcile(StreamsMember member, @Nullable TaskSet owned) {
    int targetEpoch = group.targetEpoch();
    TaskProgress now = member.progress;
    if (now.hasReached(targetEpoch)) {
      return false;
    }
    TaskSet available = group.rebalancer.isHeld() ? TaskSet.NONE : holders.availableTo(member);
    TaskProgress next = now.towards(targetEpoch, member.target(), available, owned);
    if (next.equals(now)) {
      return false;
    }
    setProgress(member, next);
    group.rebalancer.memberStepped(member, now.epoch());
    return true;
  }

  void setProgress(StreamsMember member, TaskProgress progress) {
    holders.setProgress(member, progress);
    group.records.progress(member);
    group.rebalancer.setReconciled(member, progress.hasReached(group.targetEpoch()));
  }

  void setTarget(StreamsMember member, TaskSet target) {
    if (!target.equals(member.target)) {
      member.target = target;
      group.records.target(member);
    }
  }

  void forget(StreamsMember member) {
    holders.release(member);
    group.rebalancer.forget(member);
  }

  @Override
  public Collection<StreamsMember> members() {
    return group.members.all();
  }

  @Override
  public int intervalMillis() {
    return group.config().getInt("streams.assignment.interval.ms");
  }

  @Override
  public void computeTarget() {
    assignor
        .compute(members(), group.topology, Objects.requireNonNull(plan))
        .forEach((id, target) -> setTarget(group.members.require(id), target));
  }

  @Override
  public void epochChanged(int epoch) {
    group.records.epoch(epoch, topicsHash, validatedTopologyEpoch, assignor.asText());
  }

  @Override
  public void targetEpochChanged(int targetEpoch, long computedAt) {
    group.records.targetEpoch(targetEpoch, computedAt);
  }

  private static Status delayed(String config) {
    return StatusCode.ASSIGNMENT_DELAYED.with(
        "Assignment delayed due to the configured " + config + ".");
  }
}

package dev.embeddedbroker.internal.group.streams;

import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.group.epoch.TopicDescriber;
import dev.embeddedbroker.internal.value.MemberValue;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData.Status;
import org.jspecify.annotations.Nullable;

/** A streams group's epoch, its target assignment, and each member's way there. */
final class TaskRebalancer {
  private static final int NOT_VALIDATED = -1;

  private final TaskHolders holders = new TaskHolders();

  /** Kept up to date so that neither a heartbeat nor a test's wait has to scan the members. */
  private final Set<StreamsMember> lagging = new HashSet<>();

  private final StreamsGroup group;
  private int epoch = Epochs.FIRST;
  private int targetEpoch = Epochs.FIRST;

  /** When the target was computed, or 0 if the next need not wait. */
  private long targetAt;

  /** As of the last heartbeat, like the hash, the validated epoch and the configs. */
  private @Nullable TopicPlan plan;

  private Set<Uuid> knownTopics = new HashSet<>();
  private long topicsHash;
  private int validatedTopologyEpoch = NOT_VALIDATED;
  private TaskAssignment configs;
  private boolean topicsChanged;
  private boolean epochDue;
  private boolean underWay;

  TaskRebalancer(StreamsGroup group) {
    this.group = group;
    this.configs = TaskAssignment.configuredBy(group.config());
  }

  int epoch() {
    return epoch;
  }

  int targetEpoch() {
    return targetEpoch;
  }

  @Nullable TopicPlan lastPlan() {
    return plan;
  }

  List<String> requiredTags() {
    return configs.rackAwareTags();
  }

  String stateName() {
    if (group.isEmpty()) {
      return "Empty";
    }
    if (!isReady()) {
      return "NotReady";
    }
    return epoch > targetEpoch ? "Assigning" : lagging.isEmpty() ? "Stable" : "Reconciling";
  }

  boolean isSettled() {
    return isReady() && !topicsChanged && !epochDue && epoch == targetEpoch && lagging.isEmpty();
  }

  /** Calls for a new epoch. */
  void trigger(RebalanceCause cause, @Nullable MemberValue member) {
    announce(cause, member);
    epochDue = true;
  }

  /** A topic of the topology has come, gone or grown. The next heartbeat takes it from there. */
  void topicChanged(ClusterTopic topic) {
    topicsChanged = true;
    // Creating the internal topics is part of the rebalance that found them missing.
    boolean isOwnDoing = !isReady() && underWay && !group.topology.isSource(topic.name());
    if (!group.isEmpty() && !isOwnDoing) {
      boolean grown =
          group.groups.cluster().topic(topic.id()) != null && !knownTopics.add(topic.id());
      announce(grown ? RebalanceCause.PARTITIONS_ADDED : RebalanceCause.SUBSCRIPTION_CHANGED, null);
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
      if (hash != topicsHash && !underWay) {
        announce(RebalanceCause.SUBSCRIPTION_CHANGED, null);
      }
      epochDue |= hash != topicsHash;
      topicsHash = hash;
      topicsChanged = false;
      plan = current;
      validatedTopologyEpoch = current.isReady() ? group.topology.epoch() : NOT_VALIDATED;
    }
    TaskAssignment wanted = TaskAssignment.configuredBy(group.config());
    if (!wanted.equals(configs)) {
      if (!epochDue) {
        trigger(RebalanceCause.CONFIG_CHANGED, null);
      }
      configs = wanted;
    }
  }

  void forgetPlan() {
    plan = null;
  }

  void bumpEpochIfDue() {
    if (epochDue) {
      epochDue = false;
      epoch++;
      group.records.epoch(epoch, topicsHash, validatedTopologyEpoch, configs.asText());
      if (group.isEmpty()) {
        setTargetEpoch(0);
      }
    }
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
    bumpEpochIfDue();
    if (group.groups.time().isScheduled(this)) {
      return delayed("initial rebalance delay");
    }
    if (epoch == targetEpoch || plan == null || isHeld()) {
      return null;
    }
    long now = group.groups.time().now();
    int interval = group.config().getInt("streams.assignment.interval.ms");
    if (interval > 0 && now < targetAt + interval) {
      return delayed("assignment interval");
    }
    configs
        .compute(group.members.all(), group.topology, plan)
        .forEach((id, target) -> setTarget(group.members.require(id), target));
    setTargetEpoch(now);
    return null;
  }

  /** Takes the member one step towards its target. Returns whether anything changed. */
  boolean reconcile(StreamsMember member, @Nullable TaskSet owned) {
    TaskProgress now = member.progress;
    if (now.hasReached(targetEpoch)) {
      return false;
    }
    TaskSet available = isHeld() ? TaskSet.NONE : holders.availableTo(member);
    TaskProgress next = now.towards(targetEpoch, member.target(), available, owned);
    if (next.equals(now)) {
      return false;
    }
    setProgress(member, next);
    if (underWay && next.epoch() != now.epoch() && next.epoch() == epoch) {
      group.groups.listeners().memberRejoined(group, member.id());
    }
    return true;
  }

  void setProgress(StreamsMember member, TaskProgress progress) {
    holders.setProgress(member, progress);
    group.records.progress(member);
    if (progress.hasReached(targetEpoch)) {
      lagging.remove(member);
    } else {
      lagging.add(member);
    }
  }

  void setTarget(StreamsMember member, TaskSet target) {
    if (!target.equals(member.target)) {
      member.target = target;
      group.records.target(member);
    }
  }

  void forget(StreamsMember member) {
    holders.release(member);
    lagging.remove(member);
  }

  void finishIfDone() {
    if (underWay && (group.isEmpty() || isSettled())) {
      underWay = false;
      group.groups.listeners().rebalanceFinished(group, epoch);
    }
  }

  private void announce(RebalanceCause cause, @Nullable MemberValue member) {
    group.groups.listeners().rebalanceTriggered(group, cause, member);
    underWay = true;
  }

  private boolean isReady() {
    return validatedTopologyEpoch == group.topology.epoch();
  }

  private boolean isHeld() {
    return group.groups.isRebalanceHeld(group.id());
  }

  private void setTargetEpoch(long computedAt) {
    targetEpoch = epoch;
    targetAt = computedAt;
    lagging.addAll(group.members.all());
    group.records.targetEpoch(epoch, computedAt);
  }

  private static Status delayed(String config) {
    return StatusCode.ASSIGNMENT_DELAYED.with(
        "Assignment delayed due to the configured " + config + ".");
  }
}

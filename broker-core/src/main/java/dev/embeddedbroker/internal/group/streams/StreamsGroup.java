package dev.embeddedbroker.internal.group.streams;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.group.Committer;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.epoch.Members;
import dev.embeddedbroker.internal.group.epoch.OffsetRules;
import dev.embeddedbroker.internal.group.epoch.Rebalancer;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData.Status;
import org.jspecify.annotations.Nullable;

/**
 * A group of the streams protocol (KIP-1071), in which the broker knows the application's topology
 * and assigns its tasks. This class holds the parts, which reach each other through it.
 */
public final class StreamsGroup implements GroupState {
  public static final String TYPE = "streams";

  final Groups groups;

  /** Kafka 4.4 keeps a group's first topology for as long as the group lives. */
  final GroupTopology topology;

  final Members<StreamsMember> members;
  final StreamsRecords records;
  final StreamsAssignment assignment;
  final Rebalancer rebalancer;
  final Evictions evictions = new Evictions();
  final StreamsMembership membership = new StreamsMembership(this);

  /** The member that has asked all to stop. The request stands until the group is empty. */
  @Nullable String shutdownRequester;

  /** Counts the changes of who answers queries for what. */
  int endpointEpoch;

  /** As the last heartbeat was told it, so with the reason why topics could not be created. */
  @Nullable Status lastObstacle;

  private final String id;
  private boolean isTopologyRecorded;

  StreamsGroup(Groups groups, String id, GroupTopology topology) {
    this.groups = groups;
    this.id = id;
    this.topology = topology;
    this.members = new Members<>(TYPE, id);
    this.records = new StreamsRecords(groups, id);
    this.assignment = new StreamsAssignment(this);
    this.rebalancer = new Rebalancer(groups, this, assignment);
  }

  public int epoch() {
    return rebalancer.epoch();
  }

  public int targetEpoch() {
    return rebalancer.targetEpoch();
  }

  public String assignor() {
    return TaskAssignor.ASSIGNOR;
  }

  public GroupTopology topology() {
    return topology;
  }

  /** The partition counts of the topology's topics, or none unless its tasks can run. */
  public Map<String, Integer> partitionCounts() {
    TopicPlan plan = assignment.lastPlan();
    return plan != null && plan.isReady() ? plan.partitions() : Map.of();
  }

  public Collection<StreamsMember> roster() {
    return members.all();
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public String protocolType() {
    return TYPE;
  }

  @Override
  public String stateName() {
    return isEmpty() || assignment.isReady() ? rebalancer.stateName() : "NotReady";
  }

  @Override
  public List<MemberValue> members() {
    return members.all().stream().map(this::valueOf).toList();
  }

  @Override
  public boolean isEmpty() {
    return members.size() == 0;
  }

  @Override
  public boolean isStable() {
    return !isEmpty() && assignment.isSettled();
  }

  @Override
  public Optional<String> obstacle() {
    return Optional.ofNullable(lastObstacle).map(Status::statusDetail);
  }

  @Override
  public void checkCommit(Committer committer, Collection<PartitionId> partitions) {
    evictions.commits(committer.memberId());
    OffsetRules.checkCommit(members, committer, partitions, this::heldSince);
  }

  @Override
  public void checkOffsetFetch(@Nullable String memberId, int memberEpoch) {
    OffsetRules.checkFetch(members, memberId, memberEpoch);
  }

  @Override
  public boolean isSubscribedTo(String topic) {
    return !isEmpty() && topology.reads(topic);
  }

  @Override
  public Set<String> subscribedTopics() {
    return isEmpty() ? Set.of() : topology.inputTopics();
  }

  @Override
  public void topicChanged(ClusterTopic topic) {
    if (topology.requiredTopics().contains(topic.name())) {
      assignment.topicChanged(topic);
    }
  }

  @Override
  public void coordinatorChanged() {
    membership.restartTimers(groups.hasCoordinator(id));
  }

  @Override
  public void forceRebalance() {
    if (!isEmpty()) {
      rebalancer.trigger(RebalanceCause.FORCED, null);
      assignNow();
    }
  }

  @Override
  public boolean evict(String memberId) {
    StreamsMember member = members.find(memberId);
    if (member != null) {
      evictions.add(memberId);
      members.noteEviction(memberId);
      membership.remove(member, RebalanceCause.MEMBER_EVICTED);
    }
    return member != null;
  }

  @Override
  public void rebalanceReleased() {
    assignNow();
  }

  /** Only an empty group is ever deleted. */
  @Override
  public void deleted() {
    assignment.cancelInitialDelay();
    records.groupGone();
    records.flush();
  }

  /** Computes a target that is due without waiting for a heartbeat. */
  void assignNow() {
    assignment.assignIfDue();
    commit();
  }

  /** Ends an operation: writes its records, and tells of a rebalance that it has finished. */
  void commit() {
    records.flush();
    rebalancer.finishIfDone();
  }

  void recordTopologyOnce() {
    if (!isTopologyRecorded) {
      isTopologyRecorded = true;
      records.topology(topology);
    }
  }

  void noteShutdown(StreamsGroupHeartbeatRequestData request) {
    if (request.shutdownApplication() && shutdownRequester == null) {
      shutdownRequester = request.memberId();
    }
  }

  Settings config() {
    return groups.configs().group(id);
  }

  /** What the member's active tasks read, with those that it has yet to give up. */
  Set<PartitionId> partitionsOf(StreamsMember member) {
    return topology.partitionsOf(member.progress.held().active(), groups.cluster());
  }

  MemberValue valueOf(StreamsMember member) {
    return valueOf(member.id(), member.profile, partitionsOf(member));
  }

  static MemberValue valueOf(String memberId, StreamsProfile profile, Set<PartitionId> partitions) {
    return new MemberValue(
        memberId, profile.clientId(), Optional.ofNullable(profile.instanceId()), partitions);
  }

  private @Nullable Integer heldSince(StreamsMember member, PartitionId partition) {
    TaskKey task = topology.readerOf(partition);
    return task == null ? null : member.progress.since().get(task);
  }
}

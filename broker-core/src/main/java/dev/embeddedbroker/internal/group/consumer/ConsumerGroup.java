package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.group.Committer;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.classic.ClassicProtocol;
import dev.embeddedbroker.internal.group.epoch.OffsetRules;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.group.epoch.Rebalancer;
import dev.embeddedbroker.internal.group.epoch.TopicDescriber;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.jspecify.annotations.Nullable;

/**
 * A group of the consumer protocol (KIP-848), in which the broker computes the assignment and moves
 * each member to it on its own. This class holds the parts, which reach each other through it.
 */
public final class ConsumerGroup implements GroupState, ClassicProtocol {
  public static final String TYPE = "consumer";

  final Groups groups;
  final TopicDescriber topics;
  final GroupRecords records;
  final Roster roster;
  final Subscriptions subscriptions;
  final Assignors assignors;
  final Rebalancer rebalancer;
  final ConsumerAssignment assignment = new ConsumerAssignment(this);
  final Membership membership = new Membership(this);
  final Heartbeats heartbeats = new Heartbeats(this);

  final ClassicMembers classicMembers = new ClassicMembers(this);
  private final String id;

  ConsumerGroup(Groups groups, String id) {
    this.groups = groups;
    this.id = id;
    this.topics = new TopicDescriber(groups.cluster());
    this.records = new GroupRecords(groups, id);
    this.roster = new Roster(id);
    this.subscriptions = new Subscriptions(groups, records);
    this.assignors = new Assignors(groups.configs().broker());
    this.rebalancer = new Rebalancer(groups, this, assignment);
  }

  public int epoch() {
    return rebalancer.epoch();
  }

  public int targetEpoch() {
    return rebalancer.targetEpoch();
  }

  public String assignor() {
    return assignors.chosen();
  }

  public Collection<ConsumerMember> roster() {
    return roster.all();
  }

  public Set<PartitionKey> targetOf(ConsumerMember member) {
    return assignment.targetOf(member);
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
    return rebalancer.stateName();
  }

  @Override
  public List<MemberValue> members() {
    return roster.all().stream().map(this::valueOf).toList();
  }

  @Override
  public boolean isEmpty() {
    return roster.size() == 0;
  }

  @Override
  public boolean isStable() {
    return !isEmpty() && rebalancer.isSettled() && classicMembers.haveAllSynced();
  }

  @Override
  public void checkCommit(Committer committer, Collection<PartitionId> partitions) {
    OffsetRules.checkCommit(roster, committer, partitions, this::heldSince);
  }

  @Override
  public void checkOffsetFetch(@Nullable String memberId, int memberEpoch) {
    OffsetRules.checkFetch(roster, memberId, memberEpoch);
  }

  @Override
  public boolean isSubscribedTo(String topic) {
    return subscriptions.includes(topic);
  }

  @Override
  public Set<String> subscribedTopics() {
    return subscriptions.topics();
  }

  @Override
  public void topicChanged(ClusterTopic topic) {
    boolean wasSubscribed = subscriptions.includes(topic.name());
    boolean rematched = subscriptions.rematch(topic.name());
    if (wasSubscribed || subscriptions.includes(topic.name())) {
      assignment.topicChanged(topic.id());
    } else if (rematched) {
      rebalancer.trigger(RebalanceCause.SUBSCRIPTION_CHANGED, null);
    }
    commit();
  }

  @Override
  public void coordinatorChanged() {
    membership.restartTimers(groups.hasCoordinator(id));
  }

  @Override
  public void forceRebalance() {
    if (!isEmpty()) {
      rebalancer.trigger(RebalanceCause.FORCED, null);
      rebalancer.assignIfDue();
      commit();
    }
  }

  @Override
  public boolean evict(String memberId) {
    ConsumerMember member = roster.find(memberId);
    if (member != null) {
      roster.noteEviction(memberId);
      membership.remove(member, RebalanceCause.MEMBER_EVICTED);
    }
    return member != null;
  }

  @Override
  public void rebalanceReleased() {
    rebalancer.assignIfDue();
    commit();
  }

  @Override
  public void deleted() {
    roster.all().forEach(member -> member.timers.cancelAll());
    records.groupGone(roster.all(), subscriptions.regexes());
    records.flush();
  }

  @Override
  public void join(
      JoinGroupRequestData request, Caller caller, Consumer<JoinGroupResponseData> answer) {
    try {
      answer.accept(classicMembers.join(request, caller));
    } catch (Refusal refusal) {
      // Unlike a classic group, this one does not echo the member id.
      answer.accept(new JoinGroupResponseData().setErrorCode(refusal.code()));
    }
  }

  @Override
  public void sync(
      SyncGroupRequestData request, Caller caller, Consumer<SyncGroupResponseData> answer) {
    answer.accept(classicMembers.sync(request, caller));
  }

  @Override
  public ErrorCode heartbeat(HeartbeatRequestData request, Caller caller) {
    return classicMembers.heartbeat(request, caller);
  }

  @Override
  public List<ErrorCode> leave(List<LeaveGroupRequestData.MemberIdentity> members) {
    return classicMembers.leave(members);
  }

  /** Ends an operation: writes its records, and tells of a rebalance that it has finished. */
  void commit() {
    records.flush();
    rebalancer.finishIfDone();
  }

  Settings config() {
    return groups.configs().group(id);
  }

  int maxSize() {
    return groups.configs().broker().getInt("group.consumer.max.size");
  }

  MemberValue valueOf(ConsumerMember member) {
    return valueOf(member.id(), member.profile, member.held());
  }

  MemberValue valueOf(String memberId, Profile profile, Set<PartitionKey> partitions) {
    return new MemberValue(
        memberId,
        profile.clientId(),
        Optional.ofNullable(profile.instanceId()),
        topics.named(partitions));
  }

  private @Nullable Integer heldSince(ConsumerMember member, PartitionId id) {
    PartitionKey partition = topics.keyOf(id);
    if (partition == null) {
      return null;
    }
    Integer since = member.progress.assigned().get(partition);
    return since != null ? since : member.progress.revoking().get(partition);
  }
}

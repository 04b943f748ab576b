package dev.embeddedbroker.internal.group.classic;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.group.Committer;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.value.MemberValue;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.coordinator.group.generated.GroupMetadataKey;
import org.apache.kafka.coordinator.group.generated.GroupMetadataValue;
import org.jspecify.annotations.Nullable;

/** A group of the classic protocol, in which one member computes the assignment for all. */
public final class ClassicGroup implements GroupState, ClassicProtocol {
  public static final String TYPE = "classic";

  final Roster roster = new Roster();
  final Sessions sessions;
  final ClassicRebalance rebalance;
  @Nullable String protocolType;
  @Nullable String protocolName;
  int generation;

  /** Whether a subscribed topic has gained partitions in this generation. */
  boolean partitionsAdded;

  private final String id;
  private final Groups groups;
  private Phase phase = Phase.EMPTY;
  private long phaseSince;

  /** Null while the members' metadata does not tell. */
  private @Nullable Set<String> subscribedTopics;

  public ClassicGroup(String id, Groups groups) {
    this.id = id;
    this.groups = groups;
    this.sessions = new Sessions(this, groups.time());
    this.rebalance = new ClassicRebalance(this, groups);
    this.phaseSince = groups.time().now();
  }

  /** Why a member left, by the reason that its LeaveGroup gives (KIP-800). */
  public static RebalanceCause causeOfLeave(@Nullable String reason) {
    return reason != null && reason.contains("poll timeout")
        ? RebalanceCause.POLL_INTERVAL_EXCEEDED
        : RebalanceCause.MEMBER_LEFT;
  }

  /** The group as {@code __consumer_offsets} holds it. */
  public GroupMetadataValue stored() {
    GroupMetadataValue value =
        new GroupMetadataValue()
            .setProtocolType(protocolType())
            .setGeneration(generation)
            .setProtocol(protocolName)
            .setLeader(roster.leaderId())
            .setCurrentStateTimestamp(phaseSince);
    for (ClassicMember member : roster.members()) {
      value
          .members()
          .add(
              new GroupMetadataValue.MemberMetadata()
                  .setMemberId(member.id)
                  .setGroupInstanceId(member.instanceId)
                  .setClientId(member.clientId)
                  .setClientHost(member.host)
                  .setRebalanceTimeout(member.rebalanceTimeoutMillis)
                  .setSessionTimeout(member.sessionTimeoutMillis)
                  .setSubscription(member.metadata(protocolName))
                  .setAssignment(member.assignment));
    }
    return value;
  }

  public void persist() {
    groups
        .log()
        .write(id, List.of(groups.log().entry(new GroupMetadataKey().setGroup(id), stored(), 3)));
  }

  @Override
  public void join(
      JoinGroupRequestData request, Caller caller, Consumer<JoinGroupResponseData> answer) {
    new Admission(this, groups).join(request, caller, answer);
  }

  @Override
  public void sync(
      SyncGroupRequestData request, Caller caller, Consumer<SyncGroupResponseData> answer) {
    ClassicMember member =
        current(request.memberId(), request.groupInstanceId(), request.generationId());
    if (contradicts(request.protocolType(), protocolType)
        || contradicts(request.protocolName(), protocolName)) {
      throw new Refusal(ErrorCode.INCONSISTENT_GROUP_PROTOCOL);
    }
    if (phase == Phase.PREPARING_REBALANCE) {
      throw new Refusal(ErrorCode.REBALANCE_IN_PROGRESS);
    }
    member.peer = caller.peer();
    rebalance.sync(member, request, answer);
  }

  @Override
  public ErrorCode heartbeat(HeartbeatRequestData request, Caller caller) {
    sessions.heardFrom(
        current(request.memberId(), request.groupInstanceId(), request.generationId()), caller);
    return phase == Phase.PREPARING_REBALANCE ? ErrorCode.REBALANCE_IN_PROGRESS : ErrorCode.NONE;
  }

  @Override
  public List<ErrorCode> leave(List<LeaveGroupRequestData.MemberIdentity> leavers) {
    List<ErrorCode> outcomes = leavers.stream().map(this::leave).toList();
    if (outcomes.contains(ErrorCode.NONE) && phase != Phase.EMPTY) {
      rebalance.startOrContinue();
    }
    return outcomes;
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
    return Objects.requireNonNullElse(protocolType, "");
  }

  @Override
  public String stateName() {
    return phase.wireName;
  }

  @Override
  public List<MemberValue> members() {
    return roster.members().stream().map(ClassicMember::value).toList();
  }

  @Override
  public boolean isEmpty() {
    return phase == Phase.EMPTY;
  }

  @Override
  public boolean isStable() {
    return hasAssignment() && roster.members().stream().noneMatch(member -> member.syncDue);
  }

  /** Whether the leader's assignment for this generation is in, which Kafka calls stable. */
  public boolean hasAssignment() {
    return phase == Phase.STABLE;
  }

  @Override
  public void checkCommit(Committer committer, Collection<PartitionId> partitions) {
    boolean outsider =
        committer.generation() < 0
            && (phase == Phase.EMPTY
                || (committer.transactional()
                    && committer.memberId().isEmpty()
                    && committer.instanceId() == null));
    if (outsider) {
      return;
    }
    ClassicMember member =
        current(committer.memberId(), committer.instanceId(), committer.generation());
    if (!committer.transactional()) {
      if (phase == Phase.COMPLETING_REBALANCE) {
        throw new Refusal(ErrorCode.REBALANCE_IN_PROGRESS);
      }
      sessions.heardFrom(member, committer.caller());
    }
  }

  @Override
  public void checkOffsetDelete() {
    if (phase != Phase.EMPTY && !isOfConsumers()) {
      throw new Refusal(ErrorCode.NON_EMPTY_GROUP);
    }
  }

  @Override
  public boolean isSubscribedTo(String topic) {
    return subscribedTopics == null ? isOfConsumers() : subscribedTopics.contains(topic);
  }

  @Override
  public OptionalLong offsetAgesFrom(String topic, long committedAt) {
    if (protocolType != null && phase == Phase.EMPTY) {
      return OptionalLong.of(phaseSince);
    }
    boolean unused =
        protocolType == null
            || (phase == Phase.STABLE && isOfConsumers() && !isSubscribedTo(topic));
    return unused ? OptionalLong.of(committedAt) : OptionalLong.empty();
  }

  @Override
  public void topicChanged(ClusterTopic topic) {
    // The classic coordinator does nothing about it; the leader will notice and rejoin.
    partitionsAdded |= isSubscribedTo(topic.name()) && groups.cluster().topic(topic.id()) != null;
  }

  @Override
  public void coordinatorChanged() {
    suspend(ErrorCode.NOT_COORDINATOR);
    if (groups.hasCoordinator(id)) {
      roster.members().forEach(sessions::renew);
      if (!isEmpty() && !isStable()) {
        rebalance.restartDeadline();
      }
    }
  }

  @Override
  public void forceRebalance() {
    if (phase != Phase.EMPTY) {
      groups.listeners().rebalanceTriggered(this, RebalanceCause.FORCED, null);
      rebalance.startOrContinue();
    }
  }

  @Override
  public boolean evict(String memberId) {
    ClassicMember member = roster.find(memberId);
    if (member != null) {
      rebalance.remove(member, RebalanceCause.MEMBER_EVICTED);
    }
    return member != null;
  }

  @Override
  public void rebalanceReleased() {
    rebalance.completeJoinIfReady();
  }

  /** Parked members are told to rejoin, which matters when the group has migrated. */
  @Override
  public void deleted() {
    suspend(ErrorCode.REBALANCE_IN_PROGRESS);
    groups.log().write(id, List.of(groups.log().tombstone(new GroupMetadataKey().setGroup(id))));
  }

  Phase phase() {
    return phase;
  }

  void moveTo(Phase next) {
    if (!next.mayFollow(phase)) {
      throw new IllegalStateException("Group " + id + " cannot go from " + phase + " to " + next);
    }
    phase = next;
    phaseSince = groups.time().now();
  }

  boolean isOfConsumers() {
    return ConsumerBytes.PROTOCOL_TYPE.equals(protocolType);
  }

  void noteSubscriptions() {
    Set<String> topics = new HashSet<>();
    boolean known = isOfConsumers();
    for (ClassicMember member : roster.members()) {
      if (member.subscription == null) {
        known = false;
      } else {
        topics.addAll(member.subscription.topics());
      }
    }
    subscribedTopics = known ? topics : null;
  }

  private void suspend(ErrorCode forParked) {
    roster.members().forEach(member -> member.failParked(forParked));
    sessions.endAll();
    rebalance.cancelDeadline();
  }

  private ClassicMember current(
      String memberId, @Nullable String instanceId, int claimedGeneration) {
    ClassicMember member = roster.require(memberId, instanceId);
    if (claimedGeneration != generation) {
      throw new Refusal(ErrorCode.ILLEGAL_GENERATION);
    }
    return member;
  }

  private ErrorCode leave(LeaveGroupRequestData.MemberIdentity leaver) {
    if (roster.promisedIds.remove(leaver.memberId())) {
      sessions.end(leaver.memberId());
      return ErrorCode.NONE;
    }
    // An admin client removes a static member by its instance id alone.
    ClassicMember named =
        leaver.memberId().isEmpty() ? roster.findStatic(leaver.groupInstanceId()) : null;
    try {
      rebalance.drop(
          named != null ? named : roster.require(leaver.memberId(), leaver.groupInstanceId()),
          causeOfLeave(leaver.reason()));
      return ErrorCode.NONE;
    } catch (Refusal refusal) {
      return refusal.error();
    }
  }

  private static boolean contradicts(@Nullable String claimed, @Nullable String actual) {
    return claimed != null && actual != null && !claimed.equals(actual);
  }
}

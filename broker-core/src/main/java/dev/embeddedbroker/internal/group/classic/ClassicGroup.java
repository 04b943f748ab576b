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
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.util.Collection;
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
import org.apache.kafka.coordinator.group.generated.GroupMetadataValue;
import org.jspecify.annotations.Nullable;

/** A group of the classic protocol, in which one member computes the assignment for all. */
public final class ClassicGroup implements GroupState, ClassicProtocol {
  public static final String TYPE = "classic";

  private final String id;
  private final Groups groups;
  private final Roster roster = new Roster();
  private final ClassicState state;
  private final Sessions sessions;
  private final ClassicRebalance rebalance;

  public ClassicGroup(String id, Groups groups) {
    this.id = id;
    this.groups = groups;
    this.state = new ClassicState(id, groups, roster);
    this.sessions = new Sessions(groups.time(), new TimeOuts());
    this.rebalance = new ClassicRebalance(this, groups, roster, state, sessions);
  }

  /** Why a member left, by the reason that its LeaveGroup gives (KIP-800). */
  public static RebalanceCause causeOfLeave(@Nullable String reason) {
    return reason != null && reason.contains("poll timeout")
        ? RebalanceCause.POLL_INTERVAL_EXCEEDED
        : RebalanceCause.MEMBER_LEFT;
  }

  /** The group as {@code __consumer_offsets} holds it. */
  public GroupMetadataValue stored() {
    return state.stored();
  }

  /** The assignor that the members would choose now. */
  public String favouredProtocol() {
    return Objects.requireNonNull(roster.electProtocol());
  }

  public void persist() {
    state.persist();
  }

  @Override
  public void join(
      JoinGroupRequestData request, Caller caller, Consumer<JoinGroupResponseData> answer) {
    new Joins(this, groups, roster, state, sessions, rebalance).join(request, caller, answer);
  }

  @Override
  public void sync(
      SyncGroupRequestData request, Caller caller, Consumer<SyncGroupResponseData> answer) {
    ClassicMember member =
        current(request.memberId(), request.groupInstanceId(), request.generationId());
    if (contradicts(request.protocolType(), roster.protocolType())
        || contradicts(request.protocolName(), state.generation().protocolName())) {
      throw new Refusal(ErrorCode.INCONSISTENT_GROUP_PROTOCOL);
    }
    if (state.phase() == Phase.PREPARING_REBALANCE) {
      throw new Refusal(ErrorCode.REBALANCE_IN_PROGRESS);
    }
    member.heardFrom(caller.peer());
    rebalance.sync(member, request, answer);
  }

  @Override
  public ErrorCode heartbeat(HeartbeatRequestData request, Caller caller) {
    sessions.heardFrom(
        current(request.memberId(), request.groupInstanceId(), request.generationId()), caller);
    return state.phase() == Phase.PREPARING_REBALANCE
        ? ErrorCode.REBALANCE_IN_PROGRESS
        : ErrorCode.NONE;
  }

  @Override
  public List<ErrorCode> leave(List<LeaveGroupRequestData.MemberIdentity> leavers) {
    List<ErrorCode> outcomes = leavers.stream().map(this::leave).toList();
    if (outcomes.contains(ErrorCode.NONE) && state.phase() != Phase.EMPTY) {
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
    return Objects.requireNonNullElse(roster.protocolType(), "");
  }

  @Override
  public String stateName() {
    return state.phase().wireName;
  }

  @Override
  public List<MemberValue> members() {
    return roster.members().stream().map(ClassicMember::value).toList();
  }

  @Override
  public boolean isEmpty() {
    return state.phase() == Phase.EMPTY;
  }

  @Override
  public boolean isStable() {
    return rebalance.isFinished();
  }

  /** Whether the leader's assignment for this generation is in, which Kafka calls stable. */
  public boolean hasAssignment() {
    return state.phase() == Phase.STABLE;
  }

  @Override
  public void checkCommit(Committer committer, Collection<PartitionId> partitions) {
    boolean outsider =
        committer.generation() < 0
            && (state.phase() == Phase.EMPTY
                || (committer.transactional()
                    && committer.memberId().isEmpty()
                    && committer.instanceId() == null));
    if (outsider) {
      return;
    }
    ClassicMember member =
        current(committer.memberId(), committer.instanceId(), committer.generation());
    if (!committer.transactional()) {
      if (state.phase() == Phase.COMPLETING_REBALANCE) {
        throw new Refusal(ErrorCode.REBALANCE_IN_PROGRESS);
      }
      sessions.heardFrom(member, committer.caller());
    }
  }

  @Override
  public void checkOffsetDelete() {
    if (state.phase() != Phase.EMPTY && !roster.isOfConsumers()) {
      throw new Refusal(ErrorCode.NON_EMPTY_GROUP);
    }
  }

  @Override
  public boolean isSubscribedTo(String topic) {
    Set<String> subscribedTopics = state.generation().subscribedTopics();
    return subscribedTopics == null ? roster.isOfConsumers() : subscribedTopics.contains(topic);
  }

  @Override
  public Set<String> subscribedTopics() {
    return Objects.requireNonNullElse(Generation.topicsOf(roster), Set.of());
  }

  @Override
  public OptionalLong offsetAgesFrom(String topic, long committedAt) {
    if (roster.protocolType() != null && state.phase() == Phase.EMPTY) {
      return OptionalLong.of(state.phaseSince());
    }
    boolean unused =
        roster.protocolType() == null
            || (state.phase() == Phase.STABLE && roster.isOfConsumers() && !isSubscribedTo(topic));
    return unused ? OptionalLong.of(committedAt) : OptionalLong.empty();
  }

  @Override
  public void topicChanged(ClusterTopic topic) {
    // The classic coordinator does nothing about it; the leader will notice and rejoin.
    if (isSubscribedTo(topic.name()) && groups.cluster().topic(topic.id()) != null) {
      state.notePartitionsAdded();
    }
  }

  @Override
  public void coordinatorChanged() {
    rebalance.suspend(ErrorCode.NOT_COORDINATOR);
    if (groups.hasCoordinator(id)) {
      rebalance.resume();
    }
  }

  @Override
  public void forceRebalance() {
    if (state.phase() != Phase.EMPTY) {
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
    rebalance.suspend(ErrorCode.REBALANCE_IN_PROGRESS);
    state.erase();
  }

  Collection<ClassicMember> classicMembers() {
    return roster.members();
  }

  /** Makes this new group a stable one of consumers that have their assignments already. */
  void resumeAt(int generation, List<ClassicMember> members) {
    for (ClassicMember member : members) {
      roster.add(member, ConsumerBytes.PROTOCOL_TYPE);
      sessions.renew(member);
    }
    state.resumeAt(generation);
  }

  void resumeRebalance() {
    rebalance.startOrContinue();
  }

  private ClassicMember current(
      String memberId, @Nullable String instanceId, int claimedGeneration) {
    ClassicMember member = roster.require(memberId, instanceId);
    if (claimedGeneration != state.generation().id()) {
      throw new Refusal(ErrorCode.ILLEGAL_GENERATION);
    }
    return member;
  }

  private ErrorCode leave(LeaveGroupRequestData.MemberIdentity leaver) {
    if (sessions.isPending(leaver.memberId())) {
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

  private final class TimeOuts implements Sessions.Listener {
    @Override
    public void sessionTimedOut(ClassicMember member) {
      rebalance.remove(member, RebalanceCause.SESSION_TIMED_OUT);
    }

    @Override
    public void pendingMemberTimedOut() {
      rebalance.completeJoinIfReady();
    }
  }
}

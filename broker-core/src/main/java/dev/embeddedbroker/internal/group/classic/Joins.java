package dev.embeddedbroker.internal.group.classic;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Ids;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.message.ConsumerProtocolSubscription;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.jspecify.annotations.Nullable;

/** Decides what a JoinGroup means: a newcomer, a restart of a static member, or a rejoin. */
final class Joins {
  private static final int FIRST_VERSION_WITH_REQUIRED_IDS = 4;
  private static final int FIRST_VERSION_THAT_SKIPS_ASSIGNMENT = 9;
  // A member id must fit a string on the wire, with its 37 characters of suffix.
  private static final int LONGEST_ID_PREFIX = 10_000;

  private final GroupState group;
  private final Groups groups;
  private final Roster roster;
  private final ClassicState state;
  private final Sessions sessions;
  private final ClassicRebalance rebalance;

  Joins(
      GroupState group,
      Groups groups,
      Roster roster,
      ClassicState state,
      Sessions sessions,
      ClassicRebalance rebalance) {
    this.group = group;
    this.groups = groups;
    this.roster = roster;
    this.state = state;
    this.sessions = sessions;
    this.rebalance = rebalance;
  }

  void join(JoinGroupRequestData request, Caller caller, Consumer<JoinGroupResponseData> answer) {
    ClassicMember known = roster.find(request.memberId());
    if (isFullFor(known)) {
      sessions.removePending(request.memberId());
      if (known != null) {
        // As in Kafka, the join then goes on until its deadline, even if all others are in.
        rebalance.drop(known, RebalanceCause.MEMBER_LEFT);
      }
      answer.accept(
          new JoinGroupResponseData().setErrorCode(ErrorCode.GROUP_MAX_SIZE_REACHED.code()));
    } else if (!speaksTheGroupsProtocol(request)) {
      throw new Refusal(ErrorCode.INCONSISTENT_GROUP_PROTOCOL);
    } else if (request.memberId().isEmpty()) {
      joinWithoutId(request, caller, answer);
    } else if (sessions.isPending(request.memberId())) {
      if (request.groupInstanceId() != null) {
        throw new Refusal(ErrorCode.UNKNOWN_SERVER_ERROR);
      }
      add(request.memberId(), request, caller, answer);
    } else {
      rejoin(
          roster.require(request.memberId(), request.groupInstanceId()), request, caller, answer);
    }
  }

  private boolean isFullFor(@Nullable ClassicMember known) {
    int limit = groups.configs().broker().getInt("group.max.size");
    if (roster.members().size() < limit) {
      return false;
    }
    return state.phase() == Phase.PREPARING_REBALANCE
        ? (known == null || !known.isAwaitingJoin())
            && roster.those(member -> member.isAwaitingJoin()).size() >= limit
        : known == null;
  }

  private boolean speaksTheGroupsProtocol(JoinGroupRequestData request) {
    return state.phase() == Phase.EMPTY
        ? !request.protocolType().isEmpty() && !request.protocols().isEmpty()
        : request.protocolType().equals(roster.protocolType())
            && request.protocols().stream()
                .anyMatch(protocol -> roster.allSupport(protocol.name()));
  }

  private void joinWithoutId(
      JoinGroupRequestData request, Caller caller, Consumer<JoinGroupResponseData> answer) {
    String prefix = Objects.requireNonNullElse(request.groupInstanceId(), caller.clientId());
    String id =
        prefix.substring(0, Math.min(prefix.length(), LONGEST_ID_PREFIX))
            + "-"
            + Ids.randomJavaUuid();
    ClassicMember predecessor = roster.findStatic(request.groupInstanceId());
    if (predecessor != null) {
      restart(predecessor, id, request, caller, answer);
    } else if (request.groupInstanceId() == null
        && caller.version() >= FIRST_VERSION_WITH_REQUIRED_IDS) {
      sessions.addPending(id, request.sessionTimeoutMs(), caller.peer());
      answer.accept(
          new JoinGroupResponseData()
              .setErrorCode(ErrorCode.MEMBER_ID_REQUIRED.code())
              .setMemberId(id));
    } else {
      add(id, request, caller, answer);
    }
  }

  private void add(
      String id,
      JoinGroupRequestData request,
      Caller caller,
      Consumer<JoinGroupResponseData> answer) {
    ClassicMember member =
        new ClassicMember(
            id,
            request.groupInstanceId(),
            caller.clientId(),
            caller.host(),
            JoinMetadata.of(request));
    member.heardFrom(caller.peer());
    rebalance.add(member, request.protocolType());
    park(member, answer);
  }

  /**
   * A static member's new process takes the old one's place, with no rebalance if it can (KIP-345).
   */
  private void restart(
      ClassicMember old,
      String id,
      JoinGroupRequestData request,
      Caller caller,
      Consumer<JoinGroupResponseData> answer) {
    String leaderBefore = roster.leaderId();
    // As in Kafka, the old session time-out runs until the new process is first heard from.
    ClassicMember member =
        new ClassicMember(id, old.instanceId, old.clientId, old.host, old.metadata());
    rebalance.replace(old, member);
    update(member, request, caller);
    member.assign(old.assignment());
    groups.listeners().ownershipChanged(group, old.valueOwning(Set.of()));
    if (state.phase() != Phase.STABLE
        || !Objects.equals(roster.electProtocol(), state.generation().protocolName())) {
      groups.listeners().rebalanceTriggered(group, RebalanceCause.MEMBER_JOINED, member.value());
      park(member, answer);
      return;
    }
    state.persist();
    JoinGroupResponseData response = rebalance.joined(member);
    // An older leader cannot be told to skip the assignment, so it is not told that it leads
    // (KIP-814).
    answer.accept(
        caller.version() >= FIRST_VERSION_THAT_SKIPS_ASSIGNMENT
            ? response.setSkipAssignment(roster.isLeader(member))
            : response.setLeader(leaderBefore).setMembers(List.of()));
  }

  private void rejoin(
      ClassicMember member,
      JoinGroupRequestData request,
      Caller caller,
      Consumer<JoinGroupResponseData> answer) {
    Phase phase = state.phase();
    // A stable group's leader rejoins to assign again, as when it has seen new partitions.
    boolean lostOurAnswer =
        phase != Phase.PREPARING_REBALANCE
            && member.metadata().offersTheSameAs(request)
            && !(phase == Phase.STABLE && roster.isLeader(member));
    if (lostOurAnswer) {
      member.heardFrom(caller.peer());
      answer.accept(rebalance.joined(member));
      return;
    }
    ConsumerProtocolSubscription before = member.metadata().subscription();
    update(member, request, caller);
    RebalanceCause cause = causeOfRejoin(before, member);
    if (phase != Phase.PREPARING_REBALANCE || cause == RebalanceCause.SUBSCRIPTION_CHANGED) {
      groups.listeners().rebalanceTriggered(group, cause, member.value());
    }
    park(member, answer);
  }

  private RebalanceCause causeOfRejoin(
      @Nullable ConsumerProtocolSubscription before, ClassicMember member) {
    ConsumerProtocolSubscription now = member.metadata().subscription();
    if (before == null || now == null) {
      return RebalanceCause.UNKNOWN;
    }
    if (!new HashSet<>(before.topics()).equals(new HashSet<>(now.topics()))) {
      return RebalanceCause.SUBSCRIPTION_CHANGED;
    }
    if (!member.partitions().containsAll(ConsumerBytes.ownedIn(before))) {
      return RebalanceCause.PARTITIONS_REVOKED;
    }
    return roster.isLeader(member) && state.werePartitionsAdded()
        ? RebalanceCause.PARTITIONS_ADDED
        : RebalanceCause.UNKNOWN;
  }

  private void update(ClassicMember member, JoinGroupRequestData request, Caller caller) {
    roster.update(member, JoinMetadata.of(request));
    member.heardFrom(caller.peer());
  }

  private void park(ClassicMember member, Consumer<JoinGroupResponseData> answer) {
    member.parkJoin(answer);
    // An eager member has given up everything by now; a cooperative one says what it has kept.
    groups
        .listeners()
        .ownershipChanged(
            group, member.valueOwning(ConsumerBytes.ownedIn(member.metadata().subscription())));
    groups.listeners().memberRejoined(group, member.id);
    rebalance.startOrContinue();
  }
}

package dev.embeddedbroker.internal.group.classic;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.RebalanceCause;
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
final class Admission {
  private static final int FIRST_VERSION_WITH_PROMISED_IDS = 4;
  private static final int FIRST_VERSION_THAT_SKIPS_ASSIGNMENT = 9;
  // A member id must fit a string on the wire, with its 37 characters of suffix.
  private static final int LONGEST_ID_PREFIX = 10_000;

  private final ClassicGroup group;
  private final Roster roster;
  private final Groups groups;

  Admission(ClassicGroup group, Groups groups) {
    this.group = group;
    this.roster = group.roster;
    this.groups = groups;
  }

  void join(JoinGroupRequestData request, Caller caller, Consumer<JoinGroupResponseData> answer) {
    ClassicMember known = roster.find(request.memberId());
    if (isFullFor(known)) {
      roster.promisedIds.remove(request.memberId());
      if (known != null) {
        // As in Kafka, the join then goes on until its deadline, even if all others are in.
        group.rebalance.drop(known, RebalanceCause.MEMBER_LEFT);
      }
      answer.accept(
          new JoinGroupResponseData().setErrorCode(ErrorCode.GROUP_MAX_SIZE_REACHED.code()));
    } else if (!speaksTheGroupsProtocol(request)) {
      throw new Refusal(ErrorCode.INCONSISTENT_GROUP_PROTOCOL);
    } else if (request.memberId().isEmpty()) {
      joinWithoutId(request, caller, answer);
    } else if (roster.promisedIds.contains(request.memberId())) {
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
    return group.phase() == Phase.PREPARING_REBALANCE
        ? (known == null || known.parkedJoin == null)
            && roster.those(member -> member.parkedJoin != null).size() >= limit
        : known == null;
  }

  private boolean speaksTheGroupsProtocol(JoinGroupRequestData request) {
    return group.phase() == Phase.EMPTY
        ? !request.protocolType().isEmpty() && !request.protocols().isEmpty()
        : request.protocolType().equals(group.protocolType)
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
        && caller.version() >= FIRST_VERSION_WITH_PROMISED_IDS) {
      group.sessions.promise(id, request.sessionTimeoutMs(), caller.peer());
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
        new ClassicMember(id, request.groupInstanceId(), caller.clientId(), caller.host());
    groups.listeners().rebalanceTriggered(group, RebalanceCause.MEMBER_JOINED, member.value());
    group.protocolType = request.protocolType();
    roster.add(member);
    update(member, request, caller);
    group.sessions.awaitFirstGeneration(member);
    group.rebalance.memberAdded();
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
    ClassicMember member = new ClassicMember(id, old.instanceId, old.clientId, old.host);
    old.failParked(ErrorCode.FENCED_INSTANCE_ID);
    group.sessions.end(old.id);
    roster.replace(old, member);
    // As in Kafka, the old session time-out runs until the new process is first heard from.
    member.sessionTimeoutMillis = old.sessionTimeoutMillis;
    group.sessions.renew(member);
    update(member, request, caller);
    member.assign(old.assignment);
    groups.listeners().ownershipChanged(group, old.valueOwning(Set.of()));
    if (group.phase() != Phase.STABLE
        || !Objects.equals(roster.electProtocol(), group.protocolName)) {
      groups.listeners().rebalanceTriggered(group, RebalanceCause.MEMBER_JOINED, member.value());
      park(member, answer);
      return;
    }
    group.persist();
    JoinGroupResponseData response = group.rebalance.joined(member);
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
    Phase phase = group.phase();
    // A stable group's leader rejoins to assign again, as when it has seen new partitions.
    boolean lostOurAnswer =
        phase != Phase.PREPARING_REBALANCE
            && member.offersTheSameAs(request)
            && !(phase == Phase.STABLE && roster.isLeader(member));
    if (lostOurAnswer) {
      member.peer = caller.peer();
      answer.accept(group.rebalance.joined(member));
      return;
    }
    ConsumerProtocolSubscription before = member.subscription;
    update(member, request, caller);
    RebalanceCause cause = causeOfRejoin(before, member);
    if (phase != Phase.PREPARING_REBALANCE || cause == RebalanceCause.SUBSCRIPTION_CHANGED) {
      groups.listeners().rebalanceTriggered(group, cause, member.value());
    }
    park(member, answer);
  }

  private RebalanceCause causeOfRejoin(
      @Nullable ConsumerProtocolSubscription before, ClassicMember member) {
    ConsumerProtocolSubscription now = member.subscription;
    if (before == null || now == null) {
      return RebalanceCause.UNKNOWN;
    }
    if (!new HashSet<>(before.topics()).equals(new HashSet<>(now.topics()))) {
      return RebalanceCause.SUBSCRIPTION_CHANGED;
    }
    if (!member.partitions.containsAll(ConsumerBytes.ownedIn(before))) {
      return RebalanceCause.PARTITIONS_REVOKED;
    }
    return roster.isLeader(member) && group.partitionsAdded
        ? RebalanceCause.PARTITIONS_ADDED
        : RebalanceCause.UNKNOWN;
  }

  private void update(ClassicMember member, JoinGroupRequestData request, Caller caller) {
    roster.setProtocols(member, ClassicMember.protocolsOf(request));
    member.sessionTimeoutMillis = request.sessionTimeoutMs();
    member.rebalanceTimeoutMillis = request.rebalanceTimeoutMs();
    member.peer = caller.peer();
    member.subscription =
        group.isOfConsumers()
            ? ConsumerBytes.subscription(request.protocols().iterator().next().metadata())
            : null;
  }

  private void park(ClassicMember member, Consumer<JoinGroupResponseData> answer) {
    member.answerJoin(
        new JoinGroupResponseData()
            .setErrorCode(ErrorCode.REBALANCE_IN_PROGRESS.code())
            .setMemberId(member.id));
    member.parkedJoin = answer;
    // An eager member has given up everything by now; a cooperative one says what it has kept.
    groups
        .listeners()
        .ownershipChanged(group, member.valueOwning(ConsumerBytes.ownedIn(member.subscription)));
    groups.listeners().memberRejoined(group, member.id);
    group.rebalance.startOrContinue();
  }
}

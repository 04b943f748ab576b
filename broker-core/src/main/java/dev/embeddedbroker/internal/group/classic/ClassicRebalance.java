package dev.embeddedbroker.internal.group.classic;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.Groups;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;

/** Takes a classic group through its two rounds: all join, then all are given their assignment. */
final class ClassicRebalance {
  private final ClassicGroup group;
  private final Roster roster;
  private final Groups groups;
  // Each round has its time-out twice: in real time for all, and on the clock for those out of
  // touch.
  private final Object deadline = new Object();
  private final Object deadlineOnClock = new Object();
  private boolean inInitialDelay;
  private boolean addedDuringDelay;

  ClassicRebalance(ClassicGroup group, Groups groups) {
    this.group = group;
    this.roster = group.roster;
    this.groups = groups;
  }

  void memberAdded() {
    addedDuringDelay = inInitialDelay;
  }

  void startOrContinue() {
    if (group.phase() == Phase.PREPARING_REBALANCE) {
      completeJoinIfReady();
      return;
    }
    Phase previous = group.phase();
    group.moveTo(Phase.PREPARING_REBALANCE);
    for (ClassicMember member : roster.members()) {
      member.syncDue = false;
      if (previous == Phase.COMPLETING_REBALANCE) {
        member.assign(ClassicMember.NO_BYTES);
        answerSync(
            member,
            new SyncGroupResponseData().setErrorCode(ErrorCode.REBALANCE_IN_PROGRESS.code()));
      }
    }
    if (previous == Phase.EMPTY) {
      int delay = groups.configs().broker().getInt("group.initial.rebalance.delay.ms");
      waitForMoreMembers(delay, Math.max(0, roster.rebalanceTimeoutMillis() - delay));
    } else {
      restartDeadline();
      completeJoinIfReady();
    }
  }

  void remove(ClassicMember member, RebalanceCause cause) {
    drop(member, cause);
    startOrContinue();
  }

  /** Removes a member and leaves it to the caller to go on with the rebalance. */
  void drop(ClassicMember member, RebalanceCause cause) {
    groups.listeners().rebalanceTriggered(group, cause, member.value());
    member.failParked(ErrorCode.UNKNOWN_MEMBER_ID);
    group.sessions.end(member.id);
    roster.remove(member);
    groups.listeners().ownershipChanged(group, member.valueOwning(Set.of()));
  }

  void completeJoinIfReady() {
    if (group.phase() == Phase.PREPARING_REBALANCE
        && !inInitialDelay
        && roster.promisedIds.isEmpty()
        && roster.members().stream().allMatch(member -> member.parkedJoin != null)) {
      completeJoin();
    }
  }

  JoinGroupResponseData joined(ClassicMember member) {
    JoinGroupResponseData response =
        new JoinGroupResponseData()
            .setMemberId(member.id)
            .setGenerationId(group.generation)
            .setProtocolType(group.protocolType)
            .setProtocolName(group.protocolName)
            .setLeader(roster.leaderId());
    if (roster.isLeader(member)) {
      for (ClassicMember each : roster.members()) {
        response
            .members()
            .add(
                new JoinGroupResponseData.JoinGroupResponseMember()
                    .setMemberId(each.id)
                    .setGroupInstanceId(each.instanceId)
                    .setMetadata(each.metadata(group.protocolName)));
      }
    }
    return response;
  }

  void sync(
      ClassicMember member, SyncGroupRequestData request, Consumer<SyncGroupResponseData> answer) {
    boolean wasDue = member.syncDue;
    member.syncDue = false;
    member.answerSync(
        new SyncGroupResponseData().setErrorCode(ErrorCode.REBALANCE_IN_PROGRESS.code()));
    member.parkedSync = answer;
    if (group.phase() == Phase.STABLE) {
      handOut(member);
    } else if (roster.isLeader(member)) {
      Map<String, byte[]> assignments = new HashMap<>();
      request.assignments().forEach(each -> assignments.put(each.memberId(), each.assignment()));
      roster
          .members()
          .forEach(each -> each.assign(assignments.getOrDefault(each.id, ClassicMember.NO_BYTES)));
      group.persist();
      group.moveTo(Phase.STABLE);
      roster.those(each -> each.parkedSync != null).forEach(this::handOut);
    }
    if (wasDue && group.isStable()) {
      cancelDeadline();
      groups.listeners().rebalanceFinished(group, group.generation);
    }
  }

  void restartDeadline() {
    inInitialDelay = false;
    int timeout = roster.rebalanceTimeoutMillis();
    groups.time().schedule(deadlineOnClock, timeout, () -> giveUpOn(member -> !member.isInTouch()));
    groups.time().scheduleInRealTime(deadline, timeout, () -> giveUpOn(member -> true));
  }

  void cancelDeadline() {
    groups.time().cancel(deadline);
    groups.time().cancel(deadlineOnClock);
  }

  private void waitForMoreMembers(int delay, int remaining) {
    if (delay <= 0) {
      restartDeadline();
      completeJoin();
      return;
    }
    inInitialDelay = true;
    addedDuringDelay = false;
    groups
        .time()
        .schedule(
            deadline,
            delay,
            () ->
                waitForMoreMembers(
                    addedDuringDelay ? Math.min(delay, remaining) : 0, remaining - delay));
  }

  private void giveUpOn(Predicate<ClassicMember> overdue) {
    boolean joining = group.phase() == Phase.PREPARING_REBALANCE;
    List<ClassicMember> late =
        roster.those(member -> joining ? member.parkedJoin == null : member.syncDue);
    // A static member that misses a join keeps its place until its session ends.
    List<ClassicMember> dropped =
        late.stream()
            .filter(overdue)
            .filter(member -> !joining || member.instanceId == null)
            .toList();
    for (ClassicMember member : dropped) {
      // The rebalance time-out of a consumer is its poll interval.
      drop(
          member,
          member.isInTouch() && group.isOfConsumers()
              ? RebalanceCause.POLL_INTERVAL_EXCEEDED
              : RebalanceCause.UNKNOWN);
    }
    if (joining && late.stream().allMatch(overdue)) {
      completeJoin();
    } else if (!dropped.isEmpty()) {
      startOrContinue();
    }
  }

  private void completeJoin() {
    boolean empty = roster.members().isEmpty();
    if (!empty && (groups.isRebalanceHeld(group.id()) || !roster.electAmongRejoined())) {
      // Never sooner than this, or a time-out of 0 would spin.
      groups
          .time()
          .scheduleInRealTime(
              deadline,
              Math.max(100, roster.rebalanceTimeoutMillis()),
              () -> giveUpOn(member -> true));
      return;
    }
    group.generation++;
    group.protocolName = roster.electProtocol();
    group.partitionsAdded = false;
    group.noteSubscriptions();
    if (empty) {
      cancelDeadline();
      group.moveTo(Phase.EMPTY);
      group.persist();
      groups.listeners().rebalanceFinished(group, group.generation);
      return;
    }
    group.moveTo(Phase.COMPLETING_REBALANCE);
    restartDeadline();
    for (ClassicMember member : roster.members()) {
      member.syncDue = true;
      member.answerJoin(joined(member));
      group.sessions.renew(member);
    }
  }

  private void handOut(ClassicMember member) {
    groups.listeners().ownershipChanged(group, member.value());
    answerSync(
        member,
        new SyncGroupResponseData()
            .setProtocolType(group.protocolType)
            .setProtocolName(group.protocolName)
            .setAssignment(member.assignment));
  }

  private void answerSync(ClassicMember member, SyncGroupResponseData response) {
    if (member.parkedSync != null) {
      member.answerSync(response);
      group.sessions.renew(member);
    }
  }
}

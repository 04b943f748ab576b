package dev.embeddedbroker.internal.group.classic;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.Arrivals;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import java.util.HashMap;
import java.util.HashSet;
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
  private static final long LONGEST_GATHERING_MILLIS = 200;

  private final GroupState group;
  private final Groups groups;
  private final Roster roster;
  private final ClassicState state;
  private final Sessions sessions;

  /** The members of this generation that have yet to ask for their assignment. */
  private final Set<ClassicMember> unsynced = new HashSet<>();

  // Each round has its time-out twice: in real time for all, and on the clock for those out of
  // touch.
  private final Object deadline = new Object();
  private final Object deadlineOnClock = new Object();
  private boolean inInitialDelay;
  private boolean addedDuringDelay;

  ClassicRebalance(
      GroupState group, Groups groups, Roster roster, ClassicState state, Sessions sessions) {
    this.group = group;
    this.groups = groups;
    this.roster = roster;
    this.state = state;
    this.sessions = sessions;
  }

  boolean isFinished() {
    return state.phase() == Phase.STABLE && unsynced.isEmpty();
  }

  void add(ClassicMember member, String protocolType) {
    groups.listeners().rebalanceTriggered(group, RebalanceCause.MEMBER_JOINED, member.value());
    roster.add(member, protocolType);
    sessions.awaitFirstGeneration(member);
    addedDuringDelay = inInitialDelay;
  }

  /** Puts a static member's new process in the place of its old one. */
  void replace(ClassicMember old, ClassicMember successor) {
    old.failParked(ErrorCode.FENCED_INSTANCE_ID);
    sessions.end(old.id);
    unsynced.remove(old);
    roster.replace(old, successor);
    sessions.renew(successor);
  }

  void startOrContinue() {
    if (state.phase() == Phase.PREPARING_REBALANCE) {
      completeJoinIfReady();
      return;
    }
    Phase previous = state.phase();
    state.prepareRebalance();
    unsynced.clear();
    if (previous == Phase.COMPLETING_REBALANCE) {
      for (ClassicMember member : roster.members()) {
        member.assign(ClassicMember.NO_BYTES);
        answerSync(
            member,
            new SyncGroupResponseData().setErrorCode(ErrorCode.REBALANCE_IN_PROGRESS.code()));
      }
    }
    if (previous == Phase.EMPTY) {
      int delay = groups.configs().broker().getInt("group.initial.rebalance.delay.ms");
      if (delay <= 0) {
        waitForArriving(groups.arrivals().gather(group.id(), LONGEST_GATHERING_MILLIS));
      } else {
        waitForMoreMembers(delay, Math.max(0, roster.rebalanceTimeoutMillis() - delay));
      }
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
    sessions.end(member.id);
    unsynced.remove(member);
    roster.remove(member);
    groups.listeners().ownershipChanged(group, member.valueOwning(Set.of()));
  }

  void completeJoinIfReady() {
    if (state.phase() == Phase.PREPARING_REBALANCE
        && !inInitialDelay
        && !sessions.hasPending()
        && roster.members().stream().allMatch(member -> member.isAwaitingJoin())) {
      completeJoin();
    }
  }

  JoinGroupResponseData joined(ClassicMember member) {
    JoinGroupResponseData response =
        new JoinGroupResponseData()
            .setMemberId(member.id)
            .setGenerationId(state.generation().id())
            .setProtocolType(roster.protocolType())
            .setProtocolName(state.generation().protocolName())
            .setLeader(roster.leaderId());
    if (roster.isLeader(member)) {
      for (ClassicMember each : roster.members()) {
        response
            .members()
            .add(
                new JoinGroupResponseData.JoinGroupResponseMember()
                    .setMemberId(each.id)
                    .setGroupInstanceId(each.instanceId)
                    .setMetadata(each.metadata().bytesFor(state.generation().protocolName())));
      }
    }
    return response;
  }

  void sync(
      ClassicMember member, SyncGroupRequestData request, Consumer<SyncGroupResponseData> answer) {
    boolean wasDue = unsynced.remove(member);
    member.parkSync(answer);
    if (state.phase() == Phase.STABLE) {
      handOut(List.of(member));
    } else if (roster.isLeader(member)) {
      Map<String, byte[]> assignments = new HashMap<>();
      request.assignments().forEach(each -> assignments.put(each.memberId(), each.assignment()));
      roster
          .members()
          .forEach(each -> each.assign(assignments.getOrDefault(each.id, ClassicMember.NO_BYTES)));
      if (!state.fitsInTheLog()) {
        roster
            .members()
            .forEach(
                each ->
                    answerSync(
                        each,
                        new SyncGroupResponseData()
                            .setErrorCode(ErrorCode.UNKNOWN_SERVER_ERROR.code())));
        startOrContinue();
        return;
      }
      state.completeRebalance();
      handOut(roster.those(each -> each.isAwaitingSync()));
    }
    if (wasDue && isFinished()) {
      cancelDeadline();
      groups.listeners().rebalanceFinished(group, state.generation().id());
    }
  }

  /** Answers every parked request with the error, and stops all timers. */
  void suspend(ErrorCode forParked) {
    for (ClassicMember member : roster.members()) {
      member.failParked(forParked);
      sessions.end(member.id);
    }
    sessions.endAllPending();
    cancelDeadline();
  }

  /** Gives every member its full time again. */
  void resume() {
    roster.members().forEach(sessions::renew);
    if (state.phase() != Phase.EMPTY && !isFinished()) {
      restartDeadline();
    }
  }

  private void restartDeadline() {
    inInitialDelay = false;
    int timeout = roster.rebalanceTimeoutMillis();
    groups.time().schedule(deadlineOnClock, timeout, () -> giveUpOn(member -> !member.isInTouch()));
    groups.time().scheduleInRealTime(deadline, timeout, () -> giveUpOn(member -> true));
  }

  private void cancelDeadline() {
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

  /**
   * Does what Kafka's initial delay is for, and no longer. Whoever came too late would wait for the
   * others' next heartbeat, which by default takes 3 s.
   */
  private void waitForArriving(Arrivals.Gathering gathering) {
    if (gathering.goesOn(sessions.hasPending())) {
      inInitialDelay = true;
      groups.time().scheduleInRealTime(deadline, 1, () -> waitForArriving(gathering));
    } else {
      waitForMoreMembers(0, 0);
    }
  }

  private void giveUpOn(Predicate<ClassicMember> overdue) {
    boolean joining = state.phase() == Phase.PREPARING_REBALANCE;
    List<ClassicMember> late =
        roster.those(member -> joining ? !member.isAwaitingJoin() : unsynced.contains(member));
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
          member.isInTouch() && roster.isOfConsumers()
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
    state.nextGeneration();
    if (empty) {
      cancelDeadline();
      state.persist();
      groups.listeners().rebalanceFinished(group, state.generation().id());
      return;
    }
    unsynced.addAll(roster.members());
    restartDeadline();
    // The leader comes last, so that the others wait for its assignment and get it in one pass.
    // Served one by one, the last of a large group would queue behind the heartbeats of the first.
    roster.those(member -> !roster.isLeader(member)).forEach(this::answerJoin);
    roster.those(roster::isLeader).forEach(this::answerJoin);
  }

  private void answerJoin(ClassicMember member) {
    member.answerJoin(joined(member));
    sessions.renew(member);
  }

  // Each answer wakes a client that competes for a core, so the other work comes first.
  private void handOut(List<ClassicMember> members) {
    members.forEach(member -> groups.listeners().ownershipChanged(group, member.value()));
    for (ClassicMember member : members) {
      answerSync(
          member,
          new SyncGroupResponseData()
              .setProtocolType(roster.protocolType())
              .setProtocolName(state.generation().protocolName())
              .setAssignment(member.assignment()));
    }
  }

  private void answerSync(ClassicMember member, SyncGroupResponseData response) {
    if (member.isAwaitingSync()) {
      member.answerSync(response);
      sessions.renew(member);
    }
  }
}

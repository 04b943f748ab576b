package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.classic.ClassicGroup;
import dev.embeddedbroker.internal.group.classic.ConsumerBytes;
import dev.embeddedbroker.internal.group.epoch.MemberTimers.Timeout;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Ids;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.message.ConsumerProtocolSubscription;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.jspecify.annotations.Nullable;

/**
 * Serves the members of a consumer group that speak the classic protocol. None of them leads: a
 * join is answered at once, its generation is the member's epoch, and the sync brings its share.
 */
final class ClassicMembers {
  private static final int FIRST_VERSION_WITH_REQUIRED_IDS = 4;

  /** Those that have joined and have yet to ask for their assignment. */
  private final Set<ConsumerMember> unsynced = new HashSet<>();

  private final ConsumerGroup group;

  ClassicMembers(ConsumerGroup group) {
    this.group = group;
  }

  boolean haveAllSynced() {
    return unsynced.isEmpty();
  }

  boolean hasYetToSync(ConsumerMember member) {
    return unsynced.contains(member);
  }

  void forget(ConsumerMember member) {
    unsynced.remove(member);
  }

  JoinGroupResponseData join(JoinGroupRequestData request, Caller caller) {
    if (Migration.isDisabled(group.groups)) {
      throw new Refusal(ErrorCode.INCONSISTENT_GROUP_PROTOCOL);
    }
    boolean hasId = !request.memberId().isEmpty();
    String memberId = hasId ? request.memberId() : Ids.randomUuid().toString();
    String instanceId = request.groupInstanceId();
    group.roster.requireRoom(memberId, instanceId, group.maxSize());
    Map<String, byte[]> protocols = checkedProtocols(request);
    if (!hasId && instanceId == null && caller.version() >= FIRST_VERSION_WITH_REQUIRED_IDS) {
      return new JoinGroupResponseData()
          .setErrorCode(ErrorCode.MEMBER_ID_REQUIRED.code())
          .setMemberId(memberId);
    }
    ConsumerMember known =
        hasId && instanceId != null ? group.roster.require(memberId, instanceId) : null;
    ConsumerProtocolSubscription subscription =
        ClassicBytes.subscription(protocols.values().iterator().next());
    if (subscription == null) {
      throw new Refusal(ErrorCode.INCONSISTENT_GROUP_PROTOCOL);
    }

    ConsumerMember member = known != null ? known : group.membership.joining(memberId, instanceId);
    boolean replacesConsumer = group.roster.findStatic(instanceId) != null && !member.isClassic();
    Profile before = member.profile;
    Profile profile =
        new Profile(
            instanceId != null ? instanceId : before.instanceId(),
            ClassicBytes.rackOf(subscription, before.rackId()),
            caller.clientId(),
            caller.host(),
            request.rebalanceTimeoutMs() != -1
                ? request.rebalanceTimeoutMs()
                : before.rebalanceTimeout(),
            Profile.setOf(subscription.topics()),
            "",
            before.assignor(),
            ClassicBytes.metadata(request.sessionTimeoutMs(), protocols));
    member.timers.heardFrom(caller.peer());
    boolean resubscribed = group.membership.update(member, profile, topic -> false);
    Set<PartitionKey> owned = group.topics.keysOf(ConsumerBytes.ownedIn(subscription));
    if (replacesConsumer && Migration.mayDowngrade(group)) {
      boolean stale = group.rebalancer.isTargetStale();
      if (!stale) {
        group.assignment.reconcile(member, owned, resubscribed);
      }
      Migration.downgrade(group, stale);
    } else {
      advance(member, owned, resubscribed);
    }
    return new JoinGroupResponseData()
        .setMemberId(member.id())
        .setGenerationId(member.epoch())
        .setProtocolType(ConsumerBytes.PROTOCOL_TYPE)
        .setProtocolName(ClassicBytes.favouriteOf(member));
  }

  SyncGroupResponseData sync(SyncGroupRequestData request, Caller caller) {
    ConsumerMember member =
        current(request.memberId(), request.groupInstanceId(), request.generationId());
    if (contradicts(request.protocolType(), ConsumerBytes.PROTOCOL_TYPE)
        || contradicts(request.protocolName(), ClassicBytes.favouriteOf(member))) {
      throw new Refusal(ErrorCode.INCONSISTENT_GROUP_PROTOCOL);
    }
    member.timers.heardFrom(caller.peer());
    // One that has partitions to give up learns which from this answer, so it must get it.
    if (member.epoch() < group.targetEpoch()
        && member.progress.step() != Progress.Step.UNREVOKED_PARTITIONS) {
      expectRejoin(member);
      throw new Refusal(ErrorCode.REBALANCE_IN_PROGRESS);
    }
    member.timers.cancel(Timeout.SYNC);
    group.membership.renewSession(member);
    unsynced.remove(member);
    group.membership.report(member, member.held());
    group.commit();
    return new SyncGroupResponseData()
        .setProtocolType(request.protocolType())
        .setProtocolName(request.protocolName())
        .setAssignment(
            ClassicBytes.assignment(
                member, group.topics.named(member.progress.assigned().keySet())));
  }

  ErrorCode heartbeat(HeartbeatRequestData request, Caller caller) {
    ConsumerMember member =
        current(request.memberId(), request.groupInstanceId(), request.generationId());
    member.timers.heardFrom(caller.peer());
    group.membership.renewSession(member);
    boolean canMoveOn =
        switch (member.progress.step()) {
          case STABLE -> false;
          case UNREVOKED_PARTITIONS -> true;
          case UNRELEASED_PARTITIONS -> !group.assignment.waitsForOthers(member);
        };
    if (canMoveOn || member.epoch() < group.targetEpoch()) {
      expectRejoin(member);
      return ErrorCode.REBALANCE_IN_PROGRESS;
    }
    return ErrorCode.NONE;
  }

  /** An admin client removes members of either protocol this way, static ones by instance id. */
  List<ErrorCode> leave(List<LeaveGroupRequestData.MemberIdentity> leavers) {
    Map<ConsumerMember, RebalanceCause> causes = new LinkedHashMap<>();
    List<ErrorCode> outcomes = new ArrayList<>();
    for (var leaver : leavers) {
      try {
        causes.put(
            leaver.groupInstanceId() != null && leaver.memberId().isEmpty()
                ? group.roster.requireStatic(leaver.groupInstanceId())
                : group.roster.require(leaver.memberId(), leaver.groupInstanceId()),
            ClassicGroup.causeOfLeave(leaver.reason()));
        outcomes.add(ErrorCode.NONE);
      } catch (Refusal refusal) {
        outcomes.add(refusal.error());
      }
    }
    if (!causes.isEmpty()) {
      group.membership.remove(causes);
    }
    return outcomes;
  }

  private void advance(ConsumerMember member, Set<PartitionKey> owned, boolean resubscribed) {
    group.rebalancer.assignIfDue();
    group.assignment.reconcile(member, owned, resubscribed);
    unsynced.add(member);
    // An eager member has given up everything by now; a cooperative one says what it has kept.
    group.membership.report(
        member, member.held().stream().filter(owned::contains).collect(Collectors.toSet()));
    member.timers.cancel(Timeout.REBALANCE);
    group.membership.renewSession(member);
    group.membership.expectInRebalance(member, Timeout.SYNC);
    group.commit();
  }

  // The classic members must keep an assignor in common, for the group may turn classic again.
  private Map<String, byte[]> checkedProtocols(JoinGroupRequestData request) {
    Map<String, byte[]> protocols = new LinkedHashMap<>();
    request
        .protocols()
        .forEach(protocol -> protocols.putIfAbsent(protocol.name(), protocol.metadata()));
    Set<String> common = new HashSet<>(protocols.keySet());
    for (ConsumerMember member : group.roster.all()) {
      if (member.isClassic()) {
        common.retainAll(ClassicBytes.protocolsOf(member).keySet());
      }
    }
    if (common.isEmpty() || !request.protocolType().equals(ConsumerBytes.PROTOCOL_TYPE)) {
      throw new Refusal(ErrorCode.INCONSISTENT_GROUP_PROTOCOL);
    }
    return protocols;
  }

  private ConsumerMember current(String memberId, @Nullable String instanceId, int generation) {
    ConsumerMember member = group.roster.require(memberId, instanceId);
    if (!member.isClassic()) {
      throw new Refusal(ErrorCode.UNKNOWN_MEMBER_ID);
    }
    if (generation != member.epoch()) {
      throw new Refusal(ErrorCode.ILLEGAL_GENERATION);
    }
    return member;
  }

  private void expectRejoin(ConsumerMember member) {
    if (!member.timers.isExpected(Timeout.REBALANCE)) {
      group.membership.expectInRebalance(member, Timeout.REBALANCE);
    }
  }

  private static boolean contradicts(@Nullable String claimed, String actual) {
    return claimed != null && !claimed.equals(actual);
  }
}

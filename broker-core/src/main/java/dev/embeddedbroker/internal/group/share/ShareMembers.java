package dev.embeddedbroker.internal.group.share;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.group.epoch.MemberTimers;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatResponseData;
import org.jspecify.annotations.Nullable;

/** How members enter, stay in and leave a share group. */
final class ShareMembers {
  private final Map<String, ShareMember> byId = new LinkedHashMap<>();
  private final ShareGroup group;

  ShareMembers(ShareGroup group) {
    this.group = group;
  }

  Collection<ShareMember> all() {
    return Collections.unmodifiableCollection(byId.values());
  }

  @Nullable ShareMember find(String memberId) {
    return byId.get(memberId);
  }

  ShareGroupHeartbeatResponseData heartbeat(ShareGroupHeartbeatRequestData request, Caller caller) {
    var response = new ShareGroupHeartbeatResponseData().setMemberId(request.memberId());
    if (request.memberEpoch() == Epochs.LEAVE) {
      remove(require(request.memberId()), RebalanceCause.MEMBER_LEFT);
      return response.setMemberEpoch(Epochs.LEAVE);
    }
    ShareMember member = admit(request);
    Set<PartitionKey> before = member.assigned;
    member.timers.heardFrom(caller.peer());
    boolean resubscribed = update(member, member.profile.after(request, caller));
    group.assignment.assignIfDue();
    group.assignment.reconcile(member, resubscribed);
    renewSession(member);
    // Kafka assigns new partitions one heartbeat after it finds them. That one need not be awaited.
    boolean moreToCome =
        group.openSubscribedPartitions() && !group.groups.configs().kafkaDefaults();
    group.commit();
    if (request.subscribedTopicNames() != null || !member.assigned.equals(before)) {
      response.setAssignment(
          new ShareGroupHeartbeatResponseData.Assignment()
              .setTopicPartitions(
                  PartitionKey.perTopic(
                      member.assigned,
                      (topicId, indexes) ->
                          new ShareGroupHeartbeatResponseData.TopicPartitions()
                              .setTopicId(topicId)
                              .setPartitions(indexes))));
    }
    return response
        .setMemberEpoch(member.epoch)
        .setHeartbeatIntervalMs(
            moreToCome ? 1 : group.config().getInt("share.heartbeat.interval.ms"));
  }

  /** Its locks stay: they belong to its share sessions, and end with those or run out. */
  void remove(ShareMember member, RebalanceCause cause) {
    group.rebalancer.trigger(cause, group.valueOf(member));
    member.timers.cancelAll();
    byId.remove(member.id());
    group.assignment.forget(member);
    group.records.memberGone(member);
    if (!member.assigned.isEmpty()) {
      member.assigned = Set.of();
      group.groups.listeners().ownershipChanged(group, group.valueOf(member));
    }
    group.rebalancer.bumpEpochIfDue();
    group.commit();
  }

  /** A new coordinator gives every member its full time, and without one no time runs. */
  void restartTimers(boolean hasCoordinator) {
    for (ShareMember member : byId.values()) {
      member.timers.cancelAll();
      if (hasCoordinator) {
        renewSession(member);
      }
    }
  }

  private ShareMember admit(ShareGroupHeartbeatRequestData request) {
    int maxSize = group.groups.configs().broker().getInt("group.share.max.size");
    boolean isNew = !byId.containsKey(request.memberId());
    if (isNew && byId.size() >= maxSize) {
      throw new Refusal(
          ErrorCode.GROUP_MAX_SIZE_REACHED,
          "The share group has reached its maximum capacity of " + maxSize + " members.");
    }
    int epoch = request.memberEpoch();
    if (isNew && epoch == Epochs.JOIN) {
      return new ShareMember(request.memberId(), group.groups.time());
    }
    ShareMember member = require(request.memberId());
    if (epoch != Epochs.JOIN && epoch < member.epoch && epoch != member.previousEpoch) {
      throw new Refusal(
          ErrorCode.FENCED_MEMBER_EPOCH,
          "The share group member has a smaller member epoch ("
              + epoch
              + ") than the one known by the group coordinator ("
              + member.epoch
              + "), and it does not match the previous member epoch ("
              + member.previousEpoch
              + "). The member must abandon all its partitions and rejoin.");
    }
    Epochs.check("The share group member", epoch, member.epoch, () -> true);
    return member;
  }

  /** Returns whether the member's subscription has changed. */
  private boolean update(ShareMember member, ShareMember.Profile next) {
    if (next.equals(member.profile)) {
      return false;
    }
    boolean resubscribed = !next.topics().equals(member.profile.topics());
    member.profile = next;
    if (resubscribed) {
      group.rebalancer.trigger(
          byId.containsKey(member.id())
              ? RebalanceCause.SUBSCRIPTION_CHANGED
              : RebalanceCause.MEMBER_JOINED,
          group.valueOf(member));
      group.subscriptionsChanged();
    }
    byId.put(member.id(), member);
    group.records.profile(member);
    return resubscribed;
  }

  private ShareMember require(String memberId) {
    ShareMember member = byId.get(memberId);
    if (member == null) {
      throw new Refusal(
          ErrorCode.UNKNOWN_MEMBER_ID,
          "Member " + memberId + " is not a member of group " + group.id() + ".");
    }
    return member;
  }

  private void renewSession(ShareMember member) {
    member.timers.expect(
        MemberTimers.Timeout.SESSION,
        group.config().getInt("share.session.timeout.ms"),
        () -> remove(member, RebalanceCause.SESSION_TIMED_OUT));
  }
}

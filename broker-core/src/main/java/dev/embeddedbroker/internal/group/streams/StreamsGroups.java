package dev.embeddedbroker.internal.group.streams;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.classic.ClassicGroup;
import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.List;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTopologyValue.TopicInfo;
import org.jspecify.annotations.Nullable;

/** Finds the streams group that a request is for. A join makes one, of an empty classic one too. */
public final class StreamsGroups {
  /** The answer to a heartbeat, and the internal topics that its group is waiting for. */
  public record Answer(StreamsGroupHeartbeatResponseData response, List<TopicInfo> missingTopics) {}

  private final Groups groups;

  public StreamsGroups(Groups groups) {
    this.groups = groups;
  }

  public StreamsGroup require(String groupId) {
    return groups.require(groupId, StreamsGroup.class, StreamsGroup.TYPE);
  }

  /** Serves a heartbeat whose form has been checked. */
  public Answer heartbeat(StreamsGroupHeartbeatRequestData request, Caller caller) {
    String groupId = request.groupId();
    GroupState existing = groups.find(groupId);
    if (existing instanceof StreamsGroup group
        && group.evictions.spares(request.memberId(), request.memberEpoch())) {
      return new Answer(
          StreamsHeartbeat.plainAnswer(group, request.memberId(), request.memberEpoch())
              .setEndpointInformationEpoch(request.endpointInformationEpoch()),
          List.of());
    }
    if (request.memberEpoch() < Epochs.JOIN) {
      return new Answer(leave(require(groupId), request), List.of());
    }
    if (request.memberEpoch() == Epochs.JOIN
        && (existing == null || (existing instanceof ClassicGroup && existing.isEmpty()))) {
      return create(request, caller, existing);
    }
    if (existing == null) {
      throw new Refusal(ErrorCode.GROUP_ID_NOT_FOUND, "Streams group " + groupId + " not found.");
    }
    StreamsHeartbeat heartbeat = new StreamsHeartbeat(require(groupId), request, caller);
    return new Answer(heartbeat.serve(), heartbeat.missingTopics());
  }

  private Answer create(
      StreamsGroupHeartbeatRequestData join, Caller caller, @Nullable GroupState classic) {
    TaskAssignor.requireSticky(groups.configs().broker());
    StreamsGroup group =
        new StreamsGroup(groups, join.groupId(), new GroupTopology(join.topology()));
    // A join that is refused must leave no group behind, nor take the place of one.
    StreamsHeartbeat heartbeat = new StreamsHeartbeat(group, join, caller);
    if (classic != null) {
      classic.deleted();
    }
    groups.put(group);
    StreamsGroupHeartbeatResponseData response = heartbeat.serve();
    // Of the join that makes a group, Kafka remembers only what goes into the group's records.
    group.endpointEpoch = 0;
    group.shutdownRequester = null;
    group.assignment.forgetPlan();
    if (classic == null) {
      response.setEndpointInformationEpoch(0);
    }
    return new Answer(response, heartbeat.missingTopics());
  }

  private static StreamsGroupHeartbeatResponseData leave(
      StreamsGroup group, StreamsGroupHeartbeatRequestData request) {
    // A member that has been removed can still stop the application.
    group.noteShutdown(request);
    StreamsMember member = group.members.require(request.memberId(), request.instanceId());
    if (request.memberEpoch() == Epochs.LEAVE_FOR_NOW) {
      group.membership.leaveForNow(member);
    } else {
      boolean isDeliberate =
          request.shutdownApplication()
              || !member.timers.mayHaveMissedPoll(member.profile.rebalanceTimeout());
      group.membership.remove(
          member, isDeliberate ? RebalanceCause.MEMBER_LEFT : RebalanceCause.UNKNOWN);
    }
    return new StreamsGroupHeartbeatResponseData()
        .setMemberId(member.id())
        .setMemberEpoch(request.memberEpoch());
  }
}

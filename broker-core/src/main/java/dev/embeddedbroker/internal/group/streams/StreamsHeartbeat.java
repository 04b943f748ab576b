package dev.embeddedbroker.internal.group.streams;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData.Status;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData.TaskIds;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTopologyValue.TopicInfo;
import org.jspecify.annotations.Nullable;

/** One heartbeat of a member that joins or stays. */
final class StreamsHeartbeat {
  private final StreamsGroup group;
  private final StreamsGroupHeartbeatRequestData request;
  private final Caller caller;
  private final StreamsProfile profile;
  private final TopicPlan plan;
  private final @Nullable Map<TaskKey, Long> offsets;
  private final @Nullable Map<TaskKey, Long> endOffsets;

  /** Makes every check that can refuse it, so that a refused heartbeat changes nothing. */
  StreamsHeartbeat(StreamsGroup group, StreamsGroupHeartbeatRequestData request, Caller caller) {
    this.group = group;
    this.request = request;
    this.caller = caller;
    StreamsMember known =
        request.memberEpoch() == Epochs.JOIN
            ? checkJoin(group, request)
            : checkMember(group, request);
    this.profile = (known == null ? StreamsProfile.BLANK : known.profile).after(request, caller);
    if (request.topology() != null) {
      GroupTopology sent = new GroupTopology(request.topology());
      if (sent.epoch() >= group.topology.epoch() && !sent.isSameAs(group.topology)) {
        throw new Refusal(ErrorCode.INVALID_REQUEST, "Topology updates are not supported yet.");
      }
    }
    this.plan = group.assignment.currentPlan();
    TaskReport.check(request, plan);
    this.offsets = TaskReport.offsets(request.taskOffsets());
    this.endOffsets = TaskReport.offsets(request.taskEndOffsets());
  }

  List<TopicInfo> missingTopics() {
    return plan.missing();
  }

  StreamsGroupHeartbeatResponseData serve() {
    boolean isJoin = request.memberEpoch() == Epochs.JOIN;
    if (group.isEmpty()) {
      group.assignment.startInitialDelay();
    }
    StreamsMember member =
        isJoin
            ? group.membership.joining(request.memberId(), request.instanceId())
            : group.members.require(request.memberId());
    TaskSet tasksBefore = member.assigned();
    boolean hasMoved = !Objects.equals(member.profile.endpoint(), profile.endpoint());
    Status delay = advance(member);

    var response = plainAnswer(group, member.id(), member.epoch()).setStatus(statuses(delay));
    boolean hasOtherTasks = !member.assigned().equals(tasksBefore);
    if (isJoin || hasOtherTasks) {
      response
          .setActiveTasks(ids(member.assigned().active()))
          .setStandbyTasks(ids(member.assigned().standby()))
          .setWarmupTasks(List.of());
    }
    if (hasMoved || (hasOtherTasks && profile.endpoint() != null)) {
      group.endpointEpoch++;
    }
    if (group.endpointEpoch != request.endpointInformationEpoch()) {
      response.setPartitionsByUserEndpoint(QueryEndpoints.of(group, member));
    }
    return response.setEndpointInformationEpoch(group.endpointEpoch);
  }

  /** An answer with no news. */
  static StreamsGroupHeartbeatResponseData plainAnswer(
      StreamsGroup group, String memberId, int epoch) {
    Settings config = group.config();
    return new StreamsGroupHeartbeatResponseData()
        .setMemberId(memberId)
        .setMemberEpoch(epoch)
        .setHeartbeatIntervalMs(config.getInt("streams.heartbeat.interval.ms"))
        .setTaskOffsetIntervalMs(config.getInt("streams.task.offset.interval.ms"))
        .setAcceptableRecoveryLag(config.getLong("streams.acceptable.recovery.lag"));
  }

  /** Returns why the assignment is delayed, if it is. */
  private @Nullable Status advance(StreamsMember member) {
    member.timers.heardFrom(caller.peer());
    member.offsets = Objects.requireNonNullElse(offsets, member.offsets);
    member.endOffsets = Objects.requireNonNullElse(endOffsets, member.endOffsets);
    group.membership.update(member, profile, request.instanceId());
    group.recordTopologyOnce();
    group.assignment.adopt(plan);
    Status delay = group.assignment.assignIfDue();
    if (group.assignment.reconcile(member, TaskReport.owned(request))) {
      group.membership.timeRevocation(member);
      group.membership.report(member, group.partitionsOf(member));
    }
    group.membership.renewSession(member);
    group.noteShutdown(request);
    group.commit();
    return delay;
  }

  private List<Status> statuses(@Nullable Status delay) {
    List<Status> statuses = new ArrayList<>();
    if (profile.topologyEpoch() < group.topology.epoch()) {
      statuses.add(
          StatusCode.STALE_TOPOLOGY.with(
              "The member's topology epoch "
                  + profile.topologyEpoch()
                  + " is behind the group's topology epoch "
                  + group.topology.epoch()
                  + "."));
    }
    if (delay != null) {
      statuses.add(delay);
    }
    Status obstacle = plan.obstacle();
    group.lastObstacle = obstacle == null ? null : obstacle.duplicate();
    if (group.lastObstacle != null) {
      statuses.add(group.lastObstacle);
    }
    if (group.shutdownRequester != null) {
      statuses.add(
          StatusCode.SHUTDOWN_APPLICATION.with(
              "Streams group member "
                  + group.shutdownRequester
                  + " encountered a fatal error and requested a shutdown for the entire application."));
    }
    List<String> missingTags =
        group.assignment.requiredTags().stream()
            .filter(tag -> !profile.tags().containsKey(tag))
            .toList();
    if (caller.version() >= 1 && !missingTags.isEmpty()) {
      statuses.add(
          StatusCode.MISSING_CLIENT_TAGS.with(
              "Missing required client tags for rack-aware standby assignment: "
                  + missingTags
                  + ". Configure them via 'client.tag.<tagKey>' in your Streams config."));
    }
    return statuses;
  }

  /** Returns the member that the joiner was before, if any. */
  private static @Nullable StreamsMember checkJoin(
      StreamsGroup group, StreamsGroupHeartbeatRequestData join) {
    group.members.requireRoom(
        join.memberId(),
        join.instanceId(),
        group.groups.configs().broker().getInt("group.streams.max.size"));
    group.members.requireReleased(join.memberId(), join.instanceId());
    StreamsMember predecessor = group.members.findStatic(join.instanceId());
    return predecessor != null ? predecessor : group.members.find(join.memberId());
  }

  private static StreamsMember checkMember(
      StreamsGroup group, StreamsGroupHeartbeatRequestData request) {
    StreamsMember member = group.members.require(request.memberId(), request.instanceId());
    Epochs.check(
        "The streams group member",
        request.memberEpoch(),
        member.epoch(),
        () ->
            request.memberEpoch() == member.progress.previousEpoch()
                && TaskReport.isWithin(request, member.assigned()));
    return member;
  }

  private static List<TaskIds> ids(Set<TaskKey> tasks) {
    return TaskKey.perSubtopology(
        tasks, (id, partitions) -> new TaskIds().setSubtopologyId(id).setPartitions(partitions));
  }
}

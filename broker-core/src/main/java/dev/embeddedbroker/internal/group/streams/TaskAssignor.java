package dev.embeddedbroker.internal.group.streams;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.coordinator.group.api.streams.assignor.MemberAssignment;
import org.apache.kafka.coordinator.group.api.streams.assignor.TopologyDescriber;
import org.apache.kafka.coordinator.group.streams.assignor.AssignmentConfigsImpl;
import org.apache.kafka.coordinator.group.streams.assignor.GroupSpecImpl;
import org.apache.kafka.coordinator.group.streams.assignor.MemberMetadataAndStateImpl;
import org.apache.kafka.coordinator.group.streams.assignor.StickyTaskAssignor;

/** The group configs that decide where tasks go, and Kafka's sticky assignor that applies them. */
record TaskAssignor(int standbyReplicas, List<String> rackAwareTags) {
  static final String ASSIGNOR = "sticky";

  static TaskAssignor configuredBy(Settings group) {
    return new TaskAssignor(
        group.getInt("streams.num.standby.replicas"),
        group.getList("streams.rack.aware.assignment.tags"));
  }

  static void requireSticky(Settings broker) {
    for (String name : broker.getList("group.streams.assignors")) {
      if (!name.equals(ASSIGNOR) && !name.endsWith(".streams.assignor.StickyTaskAssignor")) {
        throw new Refusal(
            ErrorCode.UNSUPPORTED_ASSIGNOR,
            "group.streams.assignors names "
                + name
                + ", but the embedded broker runs only the sticky task assignor.");
      }
    }
  }

  /** The configs as a group's record lists them. */
  Map<String, String> asText() {
    Map<String, String> text =
        new TreeMap<>(Map.of("num.standby.replicas", String.valueOf(standbyReplicas)));
    if (!rackAwareTags.isEmpty()) {
      text.put("rack.aware.assignment.tags", String.join(",", rackAwareTags));
    }
    return text;
  }

  /** The target of each member, by its id. */
  Map<String, TaskSet> compute(
      Collection<StreamsMember> members, GroupTopology topology, TopicPlan plan) {
    Map<String, TaskSet> targets = new HashMap<>();
    members.forEach(member -> targets.put(member.id(), TaskSet.NONE));
    if (!plan.isReady()) {
      return targets;
    }
    Map<String, MemberMetadataAndStateImpl> states = new HashMap<>();
    members.forEach(member -> states.put(member.id(), stateOf(member)));
    // The assignor logs a warning for each standby that has no process to go to.
    long processes = members.stream().map(member -> member.profile.processId()).distinct().count();
    var configs =
        new AssignmentConfigsImpl((int) Math.min(standbyReplicas, processes - 1), rackAwareTags);
    Map<String, MemberAssignment> result =
        new StickyTaskAssignor()
            .assign(new GroupSpecImpl(states, configs), new Describer(topology, plan))
            .members();
    result.forEach(
        (id, tasks) ->
            targets.put(
                id,
                new TaskSet(
                    TaskKey.flatten(tasks.activeTasks()), TaskKey.flatten(tasks.standbyTasks()))));
    return targets;
  }

  private static MemberMetadataAndStateImpl stateOf(StreamsMember member) {
    StreamsProfile profile = member.profile;
    return new MemberMetadataAndStateImpl(
        Optional.ofNullable(profile.instanceId()),
        Optional.ofNullable(profile.rackId()),
        profile.processId(),
        profile.tags(),
        TaskKey.bySubtopology(member.assigned().active()),
        TaskKey.bySubtopology(member.assigned().standby()),
        Map.of(),
        nested(member.offsets),
        nested(member.endOffsets));
  }

  private static Map<String, Map<Integer, Long>> nested(Map<TaskKey, Long> offsets) {
    Map<String, Map<Integer, Long>> nested = new HashMap<>();
    offsets.forEach(
        (task, offset) ->
            nested
                .computeIfAbsent(task.subtopology(), id -> new HashMap<>())
                .put(task.partition(), offset));
    return nested;
  }

  private record Describer(GroupTopology topology, TopicPlan plan) implements TopologyDescriber {
    @Override
    public List<String> subtopologies() {
      return List.copyOf(plan.tasks().keySet());
    }

    @Override
    public int maxNumInputPartitions(String subtopologyId) {
      return plan.tasks().getOrDefault(subtopologyId, 0);
    }

    @Override
    public boolean isStateful(String subtopologyId) {
      return topology.isStateful(subtopologyId);
    }
  }
}

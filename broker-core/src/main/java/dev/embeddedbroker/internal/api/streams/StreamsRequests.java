package dev.embeddedbroker.internal.api.streams;

import static dev.embeddedbroker.internal.api.groups.HeartbeatRules.require;
import static dev.embeddedbroker.internal.api.groups.HeartbeatRules.requireNotBlank;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.groups.HeartbeatRules;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.group.streams.StreamsGroup;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.shared.text.TopicText;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.Subtopology;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.TopicInfo;
import org.jspecify.annotations.Nullable;

/** The checks of a request that need no group. */
final class StreamsRequests {
  private StreamsRequests() {}

  static void requireOn(Domain domain) {
    HeartbeatRules.requireProtocol(domain, StreamsGroup.TYPE, "streams.version");
  }

  /** Every topic that the heartbeat's topology names, if it has one. */
  static Set<String> topicsOf(StreamsGroupHeartbeatRequestData request) {
    Set<String> topics = new LinkedHashSet<>();
    for (Subtopology subtopology : subtopologiesOf(request)) {
      topics.addAll(subtopology.sourceTopics());
      topics.addAll(subtopology.repartitionSinkTopics());
      subtopology.repartitionSourceTopics().forEach(topic -> topics.add(topic.name()));
      subtopology.stateChangelogTopics().forEach(topic -> topics.add(topic.name()));
    }
    return topics;
  }

  static void checkNames(Set<String> topics) {
    List<String> internal =
        topics.stream().filter(topic -> InternalTopic.named(topic) != null).toList();
    if (!internal.isEmpty()) {
      throw invalidTopology(
          "Use of Kafka internal topics "
              + String.join(",", internal)
              + " in a Kafka Streams topology is prohibited.");
    }
    List<String> invalid = topics.stream().filter(topic -> !TopicText.isValidName(topic)).toList();
    if (!invalid.isEmpty()) {
      throw invalidTopology(
          "Topic names " + String.join(",", invalid) + " are not valid topic names.");
    }
  }

  static void checkForm(StreamsGroupHeartbeatRequestData request) {
    require(
        subtopologiesOf(request).stream()
            .allMatch(subtopology -> subtopology.sourceTopicRegex().isEmpty()),
        "Regular expressions for source topics are not supported yet.");
    requireNotBlank(request.memberId(), "MemberId");
    requireNotBlank(request.groupId(), "GroupId");
    requireNotBlank(request.instanceId(), "InstanceId");
    requireNotBlank(request.rackId(), "RackId");
    int epoch = request.memberEpoch();
    if (epoch == Epochs.JOIN) {
      checkJoin(request);
    }
    require(
        epoch != Epochs.LEAVE_FOR_NOW || request.instanceId() != null, "InstanceId can't be null.");
    require(
        epoch >= Epochs.LEAVE_FOR_NOW,
        "MemberEpoch is " + epoch + ", but must be greater than or equal to -2.");
    boolean unsaid = request.activeTasks() == null;
    require(
        unsaid == (request.standbyTasks() == null) && unsaid == (request.warmupTasks() == null),
        "If one task-type is non-null, all must be non-null.");
    require(
        epoch == Epochs.JOIN || request.topology() == null,
        "Topology can only be provided when (re-)joining.");
  }

  private static void checkJoin(StreamsGroupHeartbeatRequestData join) {
    require(
        join.rebalanceTimeoutMs() != -1, "RebalanceTimeoutMs must be provided in first request.");
    requireEmpty(join.activeTasks(), "ActiveTasks");
    requireEmpty(join.standbyTasks(), "StandbyTasks");
    requireEmpty(join.warmupTasks(), "WarmupTasks");
    require(join.topology() != null, "Topology must be non-null when (re-)joining.");
    for (Subtopology subtopology : subtopologiesOf(join)) {
      for (TopicInfo changelog : subtopology.stateChangelogTopics()) {
        if (changelog.partitions() != 0) {
          throw invalidTopology(
              "Changelog topic "
                  + changelog.name()
                  + " must have an undefined partition count, but it is set to "
                  + changelog.partitions()
                  + ".");
        }
      }
    }
  }

  private static void requireEmpty(@Nullable List<?> tasks, String field) {
    require(tasks != null && tasks.isEmpty(), field + " must be empty when (re-)joining.");
  }

  private static List<Subtopology> subtopologiesOf(StreamsGroupHeartbeatRequestData request) {
    return request.topology() == null ? List.of() : request.topology().subtopologies();
  }

  private static Refusal invalidTopology(String message) {
    return new Refusal(ErrorCode.STREAMS_INVALID_TOPOLOGY, message);
  }
}

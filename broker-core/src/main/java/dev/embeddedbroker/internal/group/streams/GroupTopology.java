package dev.embeddedbroker.internal.group.streams;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTopologyValue;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTopologyValue.CopartitionGroup;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTopologyValue.Subtopology;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTopologyValue.TopicConfig;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTopologyValue.TopicInfo;
import org.jspecify.annotations.Nullable;

/** The topics that an application reads and keeps, as its first member declared them. */
public final class GroupTopology {
  private final StreamsGroupTopologyValue value;

  // Hash order, because that decides which of several faults Kafka reports.
  private final Map<String, Subtopology> byId = new HashMap<>();
  private final Map<String, String> readerOfTopic = new HashMap<>();
  private final Set<String> requiredTopics = new HashSet<>();

  GroupTopology(StreamsGroupHeartbeatRequestData.Topology sent) {
    value =
        new StreamsGroupTopologyValue()
            .setEpoch(sent.epoch())
            .setSubtopologies(sent.subtopologies().stream().map(GroupTopology::copy).toList());
    requireDistinct(value.subtopologies(), Subtopology::subtopologyId);
    value
        .subtopologies()
        .forEach(subtopology -> byId.put(subtopology.subtopologyId(), subtopology));
    for (Subtopology subtopology : byId.values()) {
      inputsOf(subtopology).forEach(topic -> readerOfTopic.put(topic, subtopology.subtopologyId()));
      requiredTopics.addAll(inputsOf(subtopology));
      subtopology.stateChangelogTopics().forEach(topic -> requiredTopics.add(topic.name()));
    }
  }

  public int epoch() {
    return value.epoch();
  }

  public Collection<Subtopology> subtopologies() {
    return Collections.unmodifiableCollection(byId.values());
  }

  public Stream<String> namedTopics() {
    return Stream.concat(
        requiredTopics.stream(),
        byId.values().stream()
            .flatMap(subtopology -> subtopology.repartitionSinkTopics().stream()));
  }

  StreamsGroupTopologyValue asRecord() {
    return value;
  }

  boolean isSameAs(GroupTopology other) {
    return epoch() == other.epoch() && byId.equals(other.byId);
  }

  /** The topics that must exist before any task can run. */
  Set<String> requiredTopics() {
    return requiredTopics;
  }

  boolean isSource(String topic) {
    return byId.values().stream()
        .anyMatch(subtopology -> subtopology.sourceTopics().contains(topic));
  }

  Set<String> inputTopics() {
    return Set.copyOf(readerOfTopic.keySet());
  }

  boolean reads(String topic) {
    return readerOfTopic.containsKey(topic);
  }

  @Nullable TaskKey readerOf(PartitionId partition) {
    String subtopology = readerOfTopic.get(partition.topic());
    return subtopology == null ? null : new TaskKey(subtopology, partition.partition());
  }

  boolean isStateful(String subtopologyId) {
    return !subtopology(subtopologyId).stateChangelogTopics().isEmpty();
  }

  /** What the tasks read. A topic with few partitions has none for the later tasks. */
  Set<PartitionId> partitionsOf(Collection<TaskKey> tasks, Cluster cluster) {
    Set<PartitionId> partitions = new TreeSet<>();
    for (TaskKey task : tasks) {
      for (String topic : inputsOf(subtopology(task.subtopology()))) {
        if (cluster.partition(topic, task.partition()) != null) {
          partitions.add(new PartitionId(topic, task.partition()));
        }
      }
    }
    return partitions;
  }

  static List<String> inputsOf(Subtopology subtopology) {
    return Stream.concat(
            subtopology.sourceTopics().stream(),
            subtopology.repartitionSourceTopics().stream().map(TopicInfo::name))
        .toList();
  }

  /** Kafka has no error of its own for a key that a request repeats. */
  static <T> void requireDistinct(List<T> entries, Function<T, String> key) {
    if (entries.stream().map(key).distinct().count() < entries.size()) {
      throw new Refusal(ErrorCode.UNKNOWN_SERVER_ERROR);
    }
  }

  private Subtopology subtopology(String id) {
    return Objects.requireNonNull(byId.get(id));
  }

  private static Subtopology copy(StreamsGroupHeartbeatRequestData.Subtopology sent) {
    return new Subtopology()
        .setSubtopologyId(sent.subtopologyId())
        .setSourceTopics(sent.sourceTopics())
        .setRepartitionSinkTopics(sent.repartitionSinkTopics())
        .setRepartitionSourceTopics(
            sent.repartitionSourceTopics().stream().map(GroupTopology::copy).toList())
        .setStateChangelogTopics(
            sent.stateChangelogTopics().stream().map(GroupTopology::copy).toList())
        .setCopartitionGroups(sent.copartitionGroups().stream().map(GroupTopology::copy).toList());
  }

  private static CopartitionGroup copy(StreamsGroupHeartbeatRequestData.CopartitionGroup sent) {
    return new CopartitionGroup()
        .setSourceTopics(sent.sourceTopics())
        .setSourceTopicRegex(sent.sourceTopicRegex())
        .setRepartitionSourceTopics(sent.repartitionSourceTopics());
  }

  private static TopicInfo copy(StreamsGroupHeartbeatRequestData.TopicInfo sent) {
    return new TopicInfo()
        .setName(sent.name())
        .setPartitions(sent.partitions())
        .setReplicationFactor(sent.replicationFactor())
        .setTopicConfigs(
            sent.topicConfigs().stream()
                .map(config -> new TopicConfig().setKey(config.key()).setValue(config.value()))
                .toList());
  }
}

package dev.embeddedbroker.internal.group.streams;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData.Status;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTopologyValue.Subtopology;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTopologyValue.TopicConfig;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTopologyValue.TopicInfo;
import org.jspecify.annotations.Nullable;

/**
 * A topology laid over the cluster's topics as they were at one moment.
 *
 * @param tasks the number of tasks of each subtopology
 * @param missing the internal topics to create, with their partition counts filled in
 * @param obstacle why no task can run, or null if they can
 * @param partitions the partition counts of the topology's topics that exist
 */
record TopicPlan(
    SortedMap<String, Integer> tasks,
    List<TopicInfo> missing,
    @Nullable Status obstacle,
    Map<String, Integer> partitions) {
  private static final int NAMES_SHOWN = 3;

  /** Refuses a topology that no set of topics could satisfy. */
  static TopicPlan of(GroupTopology topology, Cluster cluster) {
    List<Set<String>> copartitioned = PartitionCounts.copartitioned(topology);
    List<String> absent =
        topology.subtopologies().stream()
            .flatMap(subtopology -> subtopology.sourceTopics().stream())
            .filter(topic -> cluster.topic(topic) == null)
            .distinct()
            .sorted()
            .toList();
    if (!absent.isEmpty()) {
      return blocked(
          StatusCode.MISSING_SOURCE_TOPICS.with(
              "Source topics " + summary(absent) + " are missing."));
    }
    try {
      PartitionCounts counts = new PartitionCounts(topology, cluster);
      counts.derive(copartitioned);
      return of(topology, cluster, counts);
    } catch (PartitionCounts.Mismatch mismatch) {
      return blocked(StatusCode.INCORRECTLY_PARTITIONED_TOPICS.with(mismatch.detail));
    }
  }

  private static TopicPlan of(GroupTopology topology, Cluster cluster, PartitionCounts counts)
      throws PartitionCounts.Mismatch {
    SortedMap<String, Integer> tasks = new TreeMap<>();
    Map<String, TopicInfo> internal = new HashMap<>();
    for (Subtopology subtopology : topology.subtopologies()) {
      tasks.put(subtopology.subtopologyId(), counts.tasksOf(subtopology));
      for (List<TopicInfo> topics :
          List.of(subtopology.repartitionSourceTopics(), subtopology.stateChangelogTopics())) {
        GroupTopology.requireDistinct(topics, TopicInfo::name);
        for (TopicInfo topic : topics) {
          GroupTopology.requireDistinct(topic.topicConfigs(), TopicConfig::key);
          internal.put(topic.name(), topic.duplicate().setPartitions(counts.wanted(topic)));
        }
      }
    }
    Map<String, Integer> partitions = new HashMap<>();
    for (String name : topology.requiredTopics()) {
      ClusterTopic topic = cluster.topic(name);
      if (topic == null) {
        continue;
      }
      int found = topic.partitions().size();
      partitions.put(name, found);
      TopicInfo wanted = internal.remove(name);
      if (wanted != null && wanted.partitions() != found) {
        throw new PartitionCounts.Mismatch(
            "Existing topic "
                + name
                + " has different number of partitions: expected "
                + wanted.partitions()
                + ", found "
                + found);
      }
    }
    Status obstacle =
        internal.isEmpty()
            ? null
            : StatusCode.MISSING_INTERNAL_TOPICS.with(
                "Internal topics are missing: " + summary(internal.keySet()));
    return new TopicPlan(tasks, List.copyOf(internal.values()), obstacle, partitions);
  }

  boolean isReady() {
    return obstacle == null;
  }

  /** Refuses tasks that a member says it runs, if the topology has no such. */
  void check(String subtopology, List<Integer> indexes) {
    Integer count = tasks.get(subtopology);
    if (count == null) {
      throw new Refusal(
          ErrorCode.INVALID_REQUEST,
          "Subtopology " + subtopology + " does not exist in the topology.");
    }
    for (int index : indexes) {
      if (index < 0 || index >= count) {
        throw new Refusal(
            ErrorCode.INVALID_REQUEST,
            "Task "
                + index
                + " for subtopology "
                + subtopology
                + " is invalid. Number of tasks for this subtopology: "
                + count);
      }
    }
  }

  private static TopicPlan blocked(Status obstacle) {
    return new TopicPlan(new TreeMap<>(), List.of(), obstacle, Map.of());
  }

  private static String summary(Collection<String> names) {
    String shown = names.stream().limit(NAMES_SHOWN).collect(Collectors.joining(", "));
    return names.size() <= NAMES_SHOWN
        ? shown
        : shown + " and " + (names.size() - NAMES_SHOWN) + " additional topics";
  }
}

package dev.embeddedbroker.internal.group.streams;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTopologyValue.CopartitionGroup;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTopologyValue.Subtopology;
import org.apache.kafka.coordinator.group.generated.StreamsGroupTopologyValue.TopicInfo;

/** Derives the partitions of a topology's internal topics from those of its source topics. */
final class PartitionCounts {
  /** The topics do not fit together. The group waits until someone mends them. */
  static final class Mismatch extends Exception {
    private static final long serialVersionUID = 1;

    final String detail;

    Mismatch(String detail) {
      super(detail, null, false, false);
      this.detail = detail;
    }
  }

  private static final String UNDECIDED =
      "Failed to compute number of partitions for all repartition topics";

  private final Map<String, Integer> derived = new HashMap<>();
  private final Set<String> repartitionTopics = new HashSet<>();

  /** The repartition topics whose count the application has chosen. */
  private final Set<String> fixed = new HashSet<>();

  private final Collection<Subtopology> subtopologies;
  private final Cluster cluster;

  /** All source topics must exist. */
  PartitionCounts(GroupTopology topology, Cluster cluster) {
    this.subtopologies = topology.subtopologies();
    this.cluster = cluster;
  }

  /** The sets of topics that are joined, and so must be partitioned alike. */
  static List<Set<String>> copartitioned(GroupTopology topology) {
    List<Set<String>> sets = new ArrayList<>();
    for (Subtopology subtopology : topology.subtopologies()) {
      for (CopartitionGroup group : subtopology.copartitionGroups()) {
        Set<String> topics = new HashSet<>();
        group.sourceTopics().forEach(index -> topics.add(at(subtopology.sourceTopics(), index)));
        group
            .repartitionSourceTopics()
            .forEach(index -> topics.add(at(subtopology.repartitionSourceTopics(), index).name()));
        if (!topics.isEmpty()) {
          sets.add(topics);
        }
      }
    }
    return sets;
  }

  void derive(List<Set<String>> copartitioned) throws Mismatch {
    deriveRepartitionTopics();
    for (Set<String> topics : copartitioned) {
      align(topics);
    }
    Map<String, Integer> changelogs = new HashMap<>();
    for (Subtopology subtopology : subtopologies) {
      int tasks = tasksOf(subtopology);
      subtopology.stateChangelogTopics().forEach(topic -> changelogs.put(topic.name(), tasks));
    }
    derived.putAll(changelogs);
  }

  int tasksOf(Subtopology subtopology) {
    return GroupTopology.inputsOf(subtopology).stream()
        .mapToInt(this::actual)
        .max()
        .orElseThrow(
            () -> invalid("No source topics found for subtopology " + subtopology.subtopologyId()));
  }

  int wanted(TopicInfo topic) {
    return topic.partitions() != 0
        ? topic.partitions()
        : Objects.requireNonNull(derived.get(topic.name()));
  }

  // A repartition topic is as wide as the widest input of the subtopology that writes it.
  private void deriveRepartitionTopics() {
    for (Subtopology subtopology : subtopologies) {
      for (TopicInfo topic : subtopology.repartitionSourceTopics()) {
        repartitionTopics.add(topic.name());
        if (topic.partitions() != 0) {
          fixed.add(topic.name());
          derived.put(topic.name(), topic.partitions());
        }
      }
    }
    List<Subtopology> waiting = new ArrayList<>(subtopologies);
    while (!waiting.isEmpty()) {
      if (!waiting.removeIf(this::deriveSinks)) {
        throw invalid(UNDECIDED + ". There may be loops in the topology that cannot be resolved.");
      }
    }
    if (!derived.keySet().containsAll(repartitionTopics)) {
      throw invalid(
          UNDECIDED + ", because a repartition source topic is never used as a sink topic.");
    }
  }

  /** Returns whether all that the subtopology writes has its count now. */
  private boolean deriveSinks(Subtopology subtopology) {
    Stream.concat(
            subtopology.sourceTopics().stream().map(this::actual),
            subtopology.repartitionSourceTopics().stream()
                .map(TopicInfo::name)
                .filter(derived::containsKey)
                .map(derived::get))
        .max(Integer::compare)
        .ifPresent(
            widest ->
                subtopology
                    .repartitionSinkTopics()
                    .forEach(sink -> derived.putIfAbsent(sink, widest)));
    return derived.keySet().containsAll(subtopology.repartitionSinkTopics());
  }

  private void align(Set<String> topics) throws Mismatch {
    Map<String, Integer> internal = new HashMap<>();
    Map<String, Integer> external = new HashMap<>();
    topics.forEach(
        topic ->
            (repartitionTopics.contains(topic) ? internal : external).put(topic, actual(topic)));
    int count;
    if (!external.isEmpty()) {
      count = common(external.keySet(), external);
    } else if (!fixed.isEmpty()) {
      // Kafka looks at every fixed topic of the topology here, joined to these or not.
      count = common(fixed, internal);
    } else {
      count = Collections.max(internal.values());
    }
    for (String topic : internal.keySet()) {
      if (fixed.contains(topic) && actual(topic) != count) {
        throw new Mismatch(
            "Number of partitions ["
                + actual(topic)
                + "] of repartition topic ["
                + topic
                + "] doesn't match number of partitions ["
                + count
                + "] of the source topic.");
      }
      derived.put(topic, count);
    }
  }

  private int common(Set<String> topics, Map<String, Integer> toBlame) throws Mismatch {
    int[] counts = topics.stream().mapToInt(this::actual).distinct().toArray();
    if (counts.length > 1) {
      throw new Mismatch(
          "Following topics do not have the same number of partitions: ["
              + new TreeMap<>(toBlame)
              + "]");
    }
    return counts[0];
  }

  private int actual(String name) {
    ClusterTopic topic = cluster.topic(name);
    return topic != null ? topic.partitions().size() : Objects.requireNonNull(derived.get(name));
  }

  private static <T> T at(List<T> list, short index) {
    if (index < 0 || index >= list.size()) {
      // Kafka has no error of its own for this.
      throw new Refusal(ErrorCode.UNKNOWN_SERVER_ERROR);
    }
    return list.get(index);
  }

  private static Refusal invalid(String message) {
    return new Refusal(ErrorCode.STREAMS_INVALID_TOPOLOGY, message);
  }
}

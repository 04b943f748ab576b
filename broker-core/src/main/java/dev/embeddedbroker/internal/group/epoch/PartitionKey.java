package dev.embeddedbroker.internal.group.epoch;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.kafka.common.Uuid;

/** A partition as the epoch-based protocols name it: by topic id, so that no name is reused. */
public record PartitionKey(Uuid topicId, int index) {
  public static Set<PartitionKey> flatten(Map<Uuid, Set<Integer>> byTopic) {
    Set<PartitionKey> keys = new HashSet<>();
    byTopic.forEach((topicId, indexes) -> keys.addAll(of(topicId, indexes)));
    return keys;
  }

  public static List<PartitionKey> of(Uuid topicId, Collection<Integer> indexes) {
    return indexes.stream().map(index -> new PartitionKey(topicId, index)).toList();
  }

  /** Makes one entry of a message for each topic, with its partitions in order. */
  public static <T> List<T> perTopic(
      Collection<PartitionKey> keys, BiFunction<Uuid, List<Integer>, T> entry) {
    Map<Uuid, List<Integer>> byTopic = new HashMap<>();
    keys.forEach(
        key -> byTopic.computeIfAbsent(key.topicId, id -> new ArrayList<>()).add(key.index));
    List<T> entries = new ArrayList<>();
    byTopic.forEach(
        (topicId, indexes) -> {
          Collections.sort(indexes);
          entries.add(entry.apply(topicId, indexes));
        });
    return entries;
  }
}

package dev.embeddedbroker.internal.group.streams;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;

/** A task: one subtopology at work on the same partition of each of its source topics. */
public record TaskKey(String subtopology, int partition) implements Comparable<TaskKey> {
  static Set<TaskKey> flatten(Map<String, Set<Integer>> bySubtopology) {
    Set<TaskKey> tasks = new HashSet<>();
    bySubtopology.forEach(
        (id, partitions) -> partitions.forEach(index -> tasks.add(new TaskKey(id, index))));
    return tasks;
  }

  static Map<String, Set<Integer>> bySubtopology(Collection<TaskKey> tasks) {
    Map<String, Set<Integer>> nested = new TreeMap<>();
    tasks.forEach(
        task ->
            nested.computeIfAbsent(task.subtopology, id -> new TreeSet<>()).add(task.partition));
    return nested;
  }

  /** Makes one entry of a message for each subtopology, all in order. */
  public static <T> List<T> perSubtopology(
      Collection<TaskKey> tasks, BiFunction<String, List<Integer>, T> entry) {
    List<T> entries = new ArrayList<>();
    bySubtopology(tasks)
        .forEach((id, partitions) -> entries.add(entry.apply(id, List.copyOf(partitions))));
    return entries;
  }

  @Override
  public int compareTo(TaskKey other) {
    int bySubtopology = subtopology.compareTo(other.subtopology);
    return bySubtopology != 0 ? bySubtopology : Integer.compare(partition, other.partition);
  }
}

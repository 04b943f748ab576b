package dev.embeddedbroker.internal.api;

import dev.embeddedbroker.PartitionId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a request is about, by name. {@code topics} includes the topics of {@code partitions}. */
public record Subject(
    Set<String> topics,
    Set<PartitionId> partitions,
    Set<String> groups,
    Set<String> transactionalIds) {
  public static final Subject NONE = new Subject(Set.of(), Set.of(), Set.of(), Set.of());

  public static Subject group(String groupId) {
    return NONE.withGroups(List.of(groupId));
  }

  public Subject withTopics(Collection<String> names) {
    return new Subject(union(topics, names), partitions, groups, transactionalIds);
  }

  public Subject withPartitions(Collection<PartitionId> ids) {
    return new Subject(
        union(topics, ids.stream().map(PartitionId::topic).toList()),
        union(partitions, ids),
        groups,
        transactionalIds);
  }

  /** The partitions that a request lists by topic. A null list stands for all, and names none. */
  public <T> Subject withPartitions(
      @Nullable Collection<T> listed,
      Function<T, String> name,
      Function<T, Stream<Integer>> indexes) {
    if (listed == null) {
      return this;
    }
    List<PartitionId> ids = new ArrayList<>();
    for (T topic : listed) {
      String topicName = name.apply(topic);
      indexes.apply(topic).forEach(index -> ids.add(new PartitionId(topicName, index)));
    }
    return withPartitions(ids);
  }

  public Subject withGroups(Collection<String> ids) {
    return new Subject(topics, partitions, union(groups, ids), transactionalIds);
  }

  public Subject withTransactionalId(@Nullable String id) {
    return id == null
        ? this
        : new Subject(topics, partitions, groups, union(transactionalIds, List.of(id)));
  }

  private static <T> Set<T> union(Set<T> first, Collection<T> second) {
    Set<T> union = new LinkedHashSet<>(first);
    union.addAll(second);
    return Collections.unmodifiableSet(union);
  }
}

package dev.embeddedbroker.internal.api;

import dev.embeddedbroker.PartitionId;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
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

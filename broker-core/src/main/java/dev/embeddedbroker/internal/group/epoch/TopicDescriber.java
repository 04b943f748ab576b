package dev.embeddedbroker.internal.group.epoch;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import java.util.Collection;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.SubscribedTopicDescriber;
import org.jspecify.annotations.Nullable;

/** The cluster's topics as assignors see them, and the way between topic names and ids. */
public final class TopicDescriber implements SubscribedTopicDescriber {
  private final Cluster cluster;

  public TopicDescriber(Cluster cluster) {
    this.cluster = cluster;
  }

  @Override
  public int numPartitions(Uuid topicId) {
    ClusterTopic topic = cluster.topic(topicId);
    return topic == null ? -1 : topic.partitions().size();
  }

  /** None, because none of Kafka's own assignors asks. */
  @Override
  public Set<String> racksForPartition(Uuid topicId, int partition) {
    return Set.of();
  }

  /** The ids of those of the topics that exist. */
  public Set<Uuid> idsOf(Collection<String> names) {
    Set<Uuid> ids = new HashSet<>();
    for (String name : names) {
      ClusterTopic topic = cluster.topic(name);
      if (topic != null) {
        ids.add(topic.id());
      }
    }
    return ids;
  }

  public @Nullable PartitionKey keyOf(PartitionId id) {
    ClusterTopic topic = cluster.topic(id.topic());
    return topic == null || topic.partition(id.partition()) == null
        ? null
        : new PartitionKey(topic.id(), id.partition());
  }

  /** The keys of those of the partitions that exist. */
  public Set<PartitionKey> keysOf(Collection<PartitionId> ids) {
    return ids.stream().map(this::keyOf).filter(Objects::nonNull).collect(Collectors.toSet());
  }

  /** The names of those of the partitions whose topic still exists. */
  public Set<PartitionId> named(Collection<PartitionKey> keys) {
    Set<PartitionId> ids = new TreeSet<>();
    for (PartitionKey key : keys) {
      ClusterTopic topic = cluster.topic(key.topicId());
      if (topic != null) {
        ids.add(new PartitionId(topic.name(), key.index()));
      }
    }
    return ids;
  }

  /** The opaque "metadata hash" of a group's record: it changes when one of the topics does. */
  public long hashOf(Set<Uuid> topicIds) {
    long hash = 0;
    for (Uuid id : topicIds) {
      hash += id.getMostSignificantBits() * numPartitions(id) ^ id.getLeastSignificantBits();
    }
    return hash;
  }
}

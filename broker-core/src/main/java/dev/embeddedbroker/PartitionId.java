package dev.embeddedbroker;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Names one partition of one topic.
 *
 * @param topic the topic's name
 * @param partition the partition's number, from 0
 */
public record PartitionId(String topic, int partition) implements Comparable<PartitionId> {
  @Override
  public int compareTo(PartitionId other) {
    int byTopic = topic.compareTo(other.topic);
    return byTopic != 0 ? byTopic : Integer.compare(partition, other.partition);
  }

  // Written out, because a JVM takes tens of milliseconds to link the first generated ones.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PartitionId that
        && partition == that.partition
        && Objects.equals(topic, that.topic);
  }

  @Override
  public int hashCode() {
    return 31 * Objects.hashCode(topic) + partition;
  }

  /** Returns the form that Kafka prints, such as {@code orders-0}. */
  @Override
  public String toString() {
    return topic + "-" + partition;
  }
}

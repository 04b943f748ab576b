package dev.embeddedbroker;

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

  /** Returns the form that Kafka prints, such as {@code orders-0}. */
  @Override
  public String toString() {
    return topic + "-" + partition;
  }
}

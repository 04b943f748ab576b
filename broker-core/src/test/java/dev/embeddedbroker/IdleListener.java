package dev.embeddedbroker;

import java.util.Collection;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.TopicPartition;

/**
 * For every consumer that a test may evict while it polls. With no listener, a KIP-848 consumer
 * drops lost partitions on its background thread, and a poll that is collecting them throws.
 */
final class IdleListener implements ConsumerRebalanceListener {
  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}
}

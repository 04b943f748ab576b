package dev.embeddedbroker.compat.scenario;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** A real consumer in a {@link Crew}, and what has happened to it. */
final class Worker implements ConsumerRebalanceListener {
  final String name;
  final KafkaConsumer<String, String> consumer;
  final Set<TopicPartition> owned = new HashSet<>();
  final List<TopicPartition> revoked = new ArrayList<>();
  final List<TopicPartition> lost = new ArrayList<>();

  /** The values of each poll that returned any. */
  final List<List<String>> batches = new ArrayList<>();

  /** A stalled worker is not polled, as if it were busy with its records. It still heartbeats. */
  boolean stalled;

  private final Crew crew;

  Worker(Crew crew, String name, KafkaConsumer<String, String> consumer) {
    this.crew = crew;
    this.name = name;
    this.consumer = consumer;
  }

  List<String> received() {
    return batches.stream().flatMap(List::stream).toList();
  }

  List<Integer> partitionsOf(String topic) {
    return owned.stream()
        .filter(each -> each.topic().equals(topic))
        .map(TopicPartition::partition)
        .sorted()
        .toList();
  }

  double heartbeatsSent() {
    return consumer.metrics().entrySet().stream()
        .filter(metric -> metric.getKey().name().equals("heartbeat-total"))
        .mapToDouble(metric -> (double) metric.getValue().metricValue())
        .sum();
  }

  void poll() {
    List<String> values = new ArrayList<>();
    consumer.poll(Duration.ZERO).forEach(record -> values.add(record.value()));
    if (!values.isEmpty()) {
      batches.add(values);
    }
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    crew.noteAssigned(this, partitions);
    owned.addAll(partitions);
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {

    revoked.addAll(partitions);
    owned.removeAll(partitions);
  }

  @Override
  public void onPartitionsLost(Collection<TopicPartition> partitions) {
    lost.addAll(partitions);
    owned.removeAll(partitions);
  }
}

package dev.embeddedbroker.kit.internal.remote;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.internal.shared.handle.HeaderValue;
import dev.embeddedbroker.internal.shared.handle.RecordValue;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.time.Deadline;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * The stretch of some partitions that a consumer can read now. Only reading it tells records from
 * markers, aborted records and the gaps that compaction leaves.
 */
final class ReadableRecords {
  private static final Duration POLL = Duration.ofMillis(20);

  private final RemoteCluster cluster;
  private final IsolationLevel isolation;
  private final Map<TopicPartition, Long> starts;
  private final Map<TopicPartition, Long> ends;

  /** From the given offsets, or from the start of a partition that has none. */
  ReadableRecords(
      RemoteCluster cluster,
      Collection<TopicPartition> partitions,
      Map<TopicPartition, Long> from,
      IsolationLevel isolation) {
    this.isolation = isolation;
    this.cluster = cluster;
    ends = cluster.offsets(partitions, OffsetSpec.latest(), isolation);
    starts = cluster.startOffsets(partitions);
    starts.replaceAll((partition, start) -> Math.max(start, from.getOrDefault(partition, 0L)));
    starts.entrySet().removeIf(start -> start.getValue() >= end(start.getKey()));
  }

  Map<TopicPartition, Long> ends() {
    return ends;
  }

  /** No fewer than the records, and known without reading them. */
  long offsetCount() {
    return starts.entrySet().stream()
        .mapToLong(start -> end(start.getKey()) - start.getValue())
        .sum();
  }

  static StoredRecord stored(ConsumerRecord<byte[], byte[]> record) {
    List<HeaderValue> headers =
        Arrays.stream(record.headers().toArray())
            .map(header -> new HeaderValue(header.key(), header.value()))
            .toList();
    return new RecordValue(
        new PartitionId(record.topic(), record.partition()),
        record.offset(),
        record.timestamp(),
        record.key(),
        record.value(),
        headers);
  }

  void forEach(java.util.function.Consumer<ConsumerRecord<byte[], byte[]>> action) {
    if (starts.isEmpty()) {
      return;
    }
    try (Consumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(
            readerConfig(), new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      Set<TopicPartition> unread = new HashSet<>(starts.keySet());
      consumer.assign(unread);
      starts.forEach(consumer::seek);
      Deadline progress = new Deadline(RemoteCluster.PATIENCE);
      while (!unread.isEmpty()) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
          if (record.offset() < end(new TopicPartition(record.topic(), record.partition()))) {
            action.accept(record);
          }
          progress = new Deadline(RemoteCluster.PATIENCE);
        }
        List<TopicPartition> done =
            unread.stream()
                .filter(partition -> consumer.position(partition) >= end(partition))
                .toList();
        consumer.pause(done);
        done.forEach(unread::remove);
        if (progress.hasPassed()) {
          throw new IllegalStateException(
              "Kafka sent nothing of " + unread + " for " + Words.duration(RemoteCluster.PATIENCE));
        }
      }
    }
  }

  private long end(TopicPartition partition) {
    return ends.getOrDefault(partition, 0L);
  }

  private Map<String, Object> readerConfig() {
    Map<String, Object> config = new HashMap<>(cluster.clientConfig());
    // The user's file of client properties may be one that their application reads too.
    config
        .keySet()
        .removeIf(name -> name.startsWith("group.") || name.equals("interceptor.classes"));
    config.putAll(
        Map.of(
            "isolation.level", isolation.name().toLowerCase(Locale.ROOT),
            "enable.auto.commit", "false",
            "allow.auto.create.topics", "false",
            "auto.offset.reset", "earliest",
            "fetch.min.bytes", "1",
            "fetch.max.wait.ms", "5",
            "enable.metrics.push", "false"));
    return config;
  }
}

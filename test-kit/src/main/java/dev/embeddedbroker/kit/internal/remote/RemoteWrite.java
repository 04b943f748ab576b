package dev.embeddedbroker.kit.internal.remote;

import dev.embeddedbroker.NewRecord;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.internal.shared.handle.HeaderValue;
import dev.embeddedbroker.internal.shared.handle.RecordValue;
import dev.embeddedbroker.internal.shared.wait.AbstractTopic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * Sends a test's own records to real Kafka. It checks them all first, so that a bad one stores
 * none.
 */
final class RemoteWrite {
  // A batch's header, and the most that a record adds to its key, value and headers.
  private static final int OVERHEAD = 61 + 21;

  private final RemoteBroker broker;
  private final RemoteCluster cluster;
  private final String topic;
  private final IntFunction<String> failureAt;

  RemoteWrite(RemoteBroker broker, String topic, IntFunction<String> failureAt) {
    this.broker = broker;
    this.cluster = broker.cluster();
    this.topic = topic;
    this.failureAt = failureAt;
  }

  StoredRecord store(List<NewRecord> records, int leastPartitions) {
    if (cluster.partitions(topic).isEmpty()) {
      create(leastPartitions);
    }
    int partitions = cluster.partitions(topic).size();
    Config config = configOf(ConfigResource.Type.TOPIC, topic);
    List<ProducerRecord<byte[], byte[]>> checked = new ArrayList<>();
    for (NewRecord record : records) {
      try {
        checked.add(check(record, partitions, config));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(failureAt.apply(checked.size()) + e.getMessage(), e);
      }
    }
    RecordMetadata last = Objects.requireNonNull(send(checked));
    NewRecord record = records.get(records.size() - 1);
    return new RecordValue(
        new PartitionId(topic, last.partition()),
        last.offset(),
        last.timestamp(),
        record.key(),
        record.value(),
        record.headers().stream()
            .map(header -> new HeaderValue(header.name(), header.value()))
            .toList());
  }

  private @Nullable RecordMetadata send(List<ProducerRecord<byte[], byte[]>> records) {
    Map<String, Object> config = new HashMap<>(cluster.clientConfig());
    config.put("linger.ms", 0);
    config.put("max.request.size", Integer.MAX_VALUE);
    config.put("buffer.memory", 1L << 28);
    RecordMetadata last = null;
    try (Producer<byte[], byte[]> producer =
        new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
      List<Future<RecordMetadata>> answers = records.stream().map(producer::send).toList();
      for (int index = 0; index < answers.size(); index++) {
        try {
          last = answers.get(index).get();
        } catch (ExecutionException e) {
          throw new IllegalArgumentException(failureAt.apply(index) + e.getMessage(), e);
        }
      }
      return last;
    } catch (InterruptedException e) {
      throw Polling.interrupted(e);
    }
  }

  private void create(int leastPartitions) {
    Config node =
        configOf(
            ConfigResource.Type.BROKER,
            cluster.get(cluster.admin().describeCluster().nodes()).iterator().next().idString());
    if (value(node, "auto.create.topics.enable", "true").equals("false")) {
      throw new IllegalStateException(
          failureAt.apply(0) + "the topic does not exist, and auto.create.topics.enable is off");
    }
    int partitions =
        Math.max(leastPartitions, Integer.parseInt(value(node, "num.partitions", "1")));
    broker
        .creations()
        .create(List.of(new NewTopic(topic, Optional.of(partitions), Optional.empty())));
  }

  private ProducerRecord<byte[], byte[]> check(NewRecord record, int partitions, Config config) {
    RecordHeaders headers = new RecordHeaders();
    long size = OVERHEAD + length(record.key()) + length(record.value());
    for (StoredRecord.Header header : record.headers()) {
      headers.add(header.name(), header.value());
      size += header.name().length() + length(header.value()) + 2;
    }
    long most = limit(config, "max.message.bytes");
    if (size > most) {
      throw new IllegalArgumentException(
          "the record is larger than max.message.bytes, which is " + most);
    }
    if (record.key() == null && value(config, "cleanup.policy", "").contains("compact")) {
      throw new IllegalArgumentException("Compacted topic cannot accept message without key");
    }
    long ahead = record.timestamp().orElse(System.currentTimeMillis()) - System.currentTimeMillis();
    if (!value(config, "message.timestamp.type", "").equals("LogAppendTime")
        && (ahead > limit(config, "message.timestamp.after.max.ms")
            || -ahead > limit(config, "message.timestamp.before.max.ms"))) {
      throw new IllegalArgumentException("its timestamp is out of range");
    }
    return new ProducerRecord<>(
        topic,
        AbstractTopic.partitionOf(record, partitions),
        record.timestamp().isPresent() ? record.timestamp().getAsLong() : null,
        record.key(),
        record.value(),
        headers);
  }

  private Config configOf(ConfigResource.Type type, String name) {
    try {
      return cluster
          .get(cluster.admin().describeConfigs(List.of(new ConfigResource(type, name))).all())
          .values()
          .iterator()
          .next();
    } catch (AuthorizationException mayOnlyWrite) {
      return new Config(List.of());
    }
  }

  private static long limit(Config config, String name) {
    return Long.parseLong(value(config, name, Long.toString(Long.MAX_VALUE)));
  }

  private static String value(Config config, String name, String otherwise) {
    ConfigEntry entry = config.get(name);
    return entry == null || entry.value() == null ? otherwise : entry.value();
  }

  private static long length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }
}

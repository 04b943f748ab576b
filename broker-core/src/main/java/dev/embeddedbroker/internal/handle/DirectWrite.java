package dev.embeddedbroker.internal.handle;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.NewRecord;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.BatchValidator;
import dev.embeddedbroker.internal.log.Batches;
import dev.embeddedbroker.internal.log.ClientBatch;
import dev.embeddedbroker.internal.log.MissingCodec;
import dev.embeddedbroker.internal.log.RejectedRecords;
import dev.embeddedbroker.internal.loop.Assembly;
import dev.embeddedbroker.internal.progress.Work;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.shared.handle.HeaderValue;
import dev.embeddedbroker.internal.shared.handle.RecordValue;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.wait.AbstractTopic;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Stores a test's own records under the topic's rules, with no request. */
final class DirectWrite {
  private static final short PRODUCE_VERSION = 13;
  // The batches of a large fixture could fill the heap before the last is made.
  private static final int BYTES_BETWEEN_CHECKS = 1 << 20;

  private final Domain domain;
  private final Cluster cluster;
  private final Work work;
  private final AbstractTopic.Age age;
  private final String name;
  private final IntFunction<String> failureAt;

  private record Admitted(Partition partition, byte[] batch) {}

  DirectWrite(Assembly parts, String name, AbstractTopic.Age age, IntFunction<String> failureAt) {
    this.domain = parts.domain;
    this.work = parts.work;
    this.age = age;
    this.cluster = domain.cluster();
    this.name = name;
    this.failureAt = failureAt;
  }

  StoredRecord store(List<NewRecord> records, int leastPartitions) {
    if (InternalTopic.named(name) != null) {
      throw new IllegalArgumentException(failureAt.apply(0) + "the topic is Kafka's own");
    }
    ClusterTopic existing = cluster.topic(name);
    ClusterTopic topic = existing != null ? existing : create(leastPartitions);
    List<Admitted> admitted = new ArrayList<>();
    try {
      long bytes = 0;
      long checked = 0;
      for (NewRecord record : records) {
        admitted.add(admit(topic, record, admitted.size()));
        bytes += admitted.get(admitted.size() - 1).batch.length;
        if (bytes - checked > BYTES_BETWEEN_CHECKS) {
          requireRoomSoFar(bytes, admitted.size() - 1);
          checked = bytes;
        }
      }
      cluster.capacity().requireRoomForRecords((int) Math.min(bytes, Integer.MAX_VALUE));
    } catch (RuntimeException refused) {
      if (existing == null) {
        cluster.deleteTopic(topic);
      }
      throw refused;
    }
    admitted.subList(0, admitted.size() - 1).forEach(this::append);
    return append(admitted.get(admitted.size() - 1), records.get(records.size() - 1));
  }

  private void requireRoomSoFar(long bytes, int index) {
    try {
      cluster.capacity().requireRoomForRecords((int) Math.min(bytes, Integer.MAX_VALUE));
    } catch (Refusal full) {
      throw new IllegalArgumentException(
          failureAt.apply(index)
              + "there is no room for the "
              + bytes
              + " bytes so far. "
              + full.messageOrStock(),
          full);
    }
  }

  private Batch append(Admitted admitted) {
    Batch batch = cluster.arriving(admitted.batch);
    if (age == AbstractTopic.Age.FROM_STORING) {
      batch.ageFromStoring();
    }
    work.sending(admitted.partition.id());
    cluster.append(admitted.partition, batch);
    return batch;
  }

  private StoredRecord append(Admitted admitted, NewRecord record) {
    Batch batch = append(admitted);
    return new RecordValue(
        admitted.partition.id(),
        batch.baseOffset(),
        batch.maxTimestamp(),
        record.key(),
        record.value(),
        record.headers().stream()
            .map(header -> new HeaderValue(header.name(), header.value()))
            .toList());
  }

  private ClusterTopic create(int leastPartitions) {
    Settings broker = domain.configs().broker();
    if (!broker.getBoolean("auto.create.topics.enable")) {
      throw new IllegalStateException(
          failureAt.apply(0) + "the topic does not exist, and auto.create.topics.enable is off");
    }
    if (leastPartitions <= broker.getInt("num.partitions")) {
      return cluster.autoCreateTopic(name);
    }
    cluster.capacity().requireRoomForPartitions(leastPartitions);
    return cluster.createTopic(
        name,
        cluster.place(leastPartitions, broker.getInt("default.replication.factor")),
        Map.of());
  }

  private Admitted admit(ClusterTopic topic, NewRecord record, int index) {
    try {
      Partition partition =
          topic.partitions().get(AbstractTopic.partitionOf(record, topic.partitions().size()));
      if (partition.leader() == Partition.NO_LEADER
          || !cluster.nodes().get(partition.leader()).isAlive()) {
        throw new IllegalStateException(failureAt.apply(index) + partition.id() + " has no leader");
      }
      SimpleRecord simple =
          new SimpleRecord(
              record.timestamp().orElse(domain.time().now()),
              record.key(),
              record.value(),
              record.headers().stream()
                  .map(header -> new RecordHeader(header.name(), header.value()))
                  .toArray(Header[]::new));
      ClientBatch sent =
          ClientBatch.of(
              MemoryRecords.readableRecords(ByteBuffer.wrap(Batches.plain(List.of(simple)))),
              PRODUCE_VERSION);
      return new Admitted(
          partition,
          BatchValidator.admit(
              sent, partition.id(), topic.config(), domain.time(), cluster.capacity().limits));
    } catch (Refusal refusal) {
      throw new IllegalArgumentException(
          failureAt.apply(index)
              + (refusal.error() == ErrorCode.MESSAGE_TOO_LARGE
                  ? "the record is larger than max.message.bytes, which is "
                      + topic.config().getInt("max.message.bytes")
                  : refusal.messageOrStock()),
          refusal);
    } catch (RejectedRecords rejected) {
      throw new IllegalArgumentException(
          failureAt.apply(index)
              + (rejected.error() == ErrorCode.INVALID_TIMESTAMP
                  ? outOfRange(record.timestamp().orElseThrow(), topic)
                  : rejected.culprits().get(0).reason()),
          rejected);
    } catch (IllegalArgumentException | MissingCodec e) {
      throw new IllegalArgumentException(failureAt.apply(index) + e.getMessage(), e);
    }
  }

  private String outOfRange(long timestamp, ClusterTopic topic) {
    boolean ahead = timestamp > domain.time().now();
    String limit = ahead ? "message.timestamp.after.max.ms" : "message.timestamp.before.max.ms";
    return "the timestamp "
        + timestamp
        + " is out of range. In milliseconds it is "
        + Instant.ofEpochMilli(timestamp)
        + ", which is more than "
        + Words.duration(topic.config().getLong(limit))
        + (ahead ? " in the future" : " ago")
        + ". To store it, raise the topic's "
        + limit;
  }
}

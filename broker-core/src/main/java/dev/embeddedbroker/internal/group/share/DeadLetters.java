package dev.embeddedbroker.internal.group.share;

import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Features;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.Batches;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.jspecify.annotations.Nullable;

/**
 * Writes what a group gives up on to its dead-letter topic, if it has one (KIP-1191). As in Kafka,
 * a letter that cannot be written is lost, and the group moves on.
 */
final class DeadLetters {
  static final String REJECTED = "Offset rejected by client.";
  static final String DELIVERED_TOO_OFTEN = "Offset delivery count exceeded the threshold.";
  private static final String TOPIC_ENABLED = "errors.deadletterqueue.group.enable";

  private final Groups groups;
  private final Features features;
  private final String groupId;

  DeadLetters(Groups groups, Features features, String groupId) {
    this.groups = groups;
    this.features = features;
    this.groupId = groupId;
  }

  void post(Partition source, Span span, String reason) {
    ClusterTopic topic = topic();
    if (topic == null) {
      return;
    }
    Partition target = topic.partitions().get(source.index() % topic.partitions().size());
    Map<Long, SimpleRecord> originals = originals(source, span);
    boolean needsKey = topic.config().getList("cleanup.policy").contains("compact");
    for (long offset = span.first; offset <= span.last; offset++) {
      SimpleRecord original = originals.get(offset);
      Header[] headers = {
        header("topic", source.id().topic()), header("partition", source.index()),
            header("offset", offset),
        header("group", groupId), header("delivery.count", span.deliveries),
            header("message", reason)
      };
      var letter =
          new SimpleRecord(
              groups.time().now(),
              original == null ? null : original.key(),
              original == null ? null : original.value(),
              headers);
      byte[] batch = Batches.plain(List.of(letter));
      if (target.leader() != Partition.NO_LEADER
          && batch.length <= topic.config().getInt("max.message.bytes")
          && (letter.key() != null || !needsKey)) {
        groups.cluster().append(target, groups.cluster().ownBatch(batch));
      }
    }
  }

  private @Nullable ClusterTopic topic() {
    String name = groups.configs().group(groupId).find("errors.deadletterqueue.topic.name");
    Settings broker = groups.configs().broker();
    if (name == null
        || name.isBlank()
        || name.startsWith("__")
        || features.level("share.version") < 2
        || !name.startsWith(broker.getString("errors.deadletterqueue.topic.name.prefix"))) {
      return null;
    }
    ClusterTopic topic = groups.cluster().topic(name);
    if (topic == null && broker.getBoolean("errors.deadletterqueue.auto.create.topics.enable")) {
      topic = create(name, broker);
    }
    return topic != null && topic.config().getBoolean(TOPIC_ENABLED) ? topic : null;
  }

  private @Nullable ClusterTopic create(String name, Settings broker) {
    Cluster cluster = groups.cluster();
    try {
      return cluster.createTopic(
          name,
          cluster.place(
              broker.getInt("num.partitions"), broker.getInt("default.replication.factor")),
          Map.of(TOPIC_ENABLED, "true", "message.timestamp.type", "CreateTime"));
    } catch (Refusal badNameOrTooFewNodes) {
      return null;
    }
  }

  private Map<Long, SimpleRecord> originals(Partition source, Span span) {
    Map<Long, SimpleRecord> originals = new HashMap<>();
    if (groups.configs().group(groupId).getBoolean("errors.deadletterqueue.copy.record.enable")) {
      for (Batch batch : source.log().batchesFrom(span.first)) {
        if (batch.baseOffset() > span.last) {
          break;
        }
        batch.forEachRecord(
            record -> {
              if (record.offset() >= span.first && record.offset() <= span.last) {
                originals.put(record.offset(), new SimpleRecord(record));
              }
            });
      }
    }
    return originals;
  }

  private static Header header(String name, Object value) {
    return new RecordHeader(
        "__dlq.errors." + name, value.toString().getBytes(StandardCharsets.UTF_8));
  }
}

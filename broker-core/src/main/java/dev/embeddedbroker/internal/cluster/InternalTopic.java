package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.internal.config.Settings;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The topics in which coordinators keep their state. A key's coordinator leads its partition. */
public enum InternalTopic {
  OFFSETS("__consumer_offsets", "offsets.topic."),
  TRANSACTIONS("__transaction_state", "transaction.state.log."),
  SHARE_STATE("__share_group_state", "share.coordinator.state.topic.");

  private final String topicName;
  private final String configPrefix;

  InternalTopic(String topicName, String configPrefix) {
    this.topicName = topicName;
    this.configPrefix = configPrefix;
  }

  public static @Nullable InternalTopic named(String name) {
    if (name.startsWith("__")) {
      for (InternalTopic topic : values()) {
        if (topic.topicName.equals(name)) {
          return topic;
        }
      }
    }
    return null;
  }

  public String topicName() {
    return topicName;
  }

  int partitions(Settings broker) {
    return broker.getInt(configPrefix + "num.partitions");
  }

  int replicationFactor(Settings broker) {
    return broker.getInt(configPrefix + "replication.factor");
  }

  Map<String, String> config(Settings broker) {
    String segmentBytes = broker.getString(configPrefix + "segment.bytes");
    return switch (this) {
      case OFFSETS ->
          Map.of(
              "cleanup.policy",
              "compact",
              "compression.type",
              "producer",
              "segment.bytes",
              segmentBytes);
      case TRANSACTIONS ->
          Map.of(
              "cleanup.policy",
              "compact",
              "compression.type",
              "uncompressed",
              "segment.bytes",
              segmentBytes,
              "min.insync.replicas",
              broker.getString(configPrefix + "min.isr"),
              "unclean.leader.election.enable",
              "false");
      case SHARE_STATE ->
          Map.of(
              "cleanup.policy",
              "delete",
              "compression.type",
              "producer",
              "segment.bytes",
              segmentBytes,
              "min.insync.replicas",
              broker.getString(configPrefix + "min.isr"),
              "retention.ms",
              "-1");
    };
  }
}

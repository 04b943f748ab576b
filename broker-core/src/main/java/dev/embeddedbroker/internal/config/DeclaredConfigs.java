package dev.embeddedbroker.internal.config;

import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Checks the configs that a user declares, before the broker starts. */
public final class DeclaredConfigs {
  /** The client configs that tests set most, whose nearest broker config would mislead. */
  private static final List<String> CLIENT_CONFIGS =
      List.of(
          "acks",
          "auto.commit.interval.ms",
          "auto.offset.reset",
          "bootstrap.servers",
          "client.id",
          "delivery.timeout.ms",
          "enable.auto.commit",
          "enable.idempotence",
          "fetch.max.wait.ms",
          "group.id",
          "group.protocol",
          "heartbeat.interval.ms",
          "isolation.level",
          "linger.ms",
          "max.poll.interval.ms",
          "max.poll.records",
          "session.timeout.ms",
          "transaction.timeout.ms",
          "transactional.id");

  private DeclaredConfigs() {}

  /** Throws an IllegalArgumentException that names the first bad broker config. */
  public static void checkBroker(Map<String, String> declared, int nodes, boolean kafkaDefaults) {
    try {
      for (Map.Entry<String, String> config : declared.entrySet()) {
        requireBrokerName(config.getKey());
        BrokerRules.checkValue(config.getKey(), config.getValue());
      }
      BrokerRules.checkTogether(Presets.applyTo(declared, nodes, kafkaDefaults));
    } catch (Refusal refusal) {
      throw new IllegalArgumentException("Bad broker config. " + refusal.getMessage());
    }
    String partitions = declared.getOrDefault("num.partitions", "1").trim();
    String replicas = declared.getOrDefault("default.replication.factor", "1").trim();
    if (Integer.parseInt(partitions) < 1 || Integer.parseInt(replicas) < 1) {
      throw new IllegalArgumentException(
          "num.partitions and default.replication.factor must be at least 1, not "
              + partitions
              + " and "
              + replicas);
    }
    if (Integer.parseInt(replicas) > nodes) {
      throw new IllegalArgumentException(
          "default.replication.factor is "
              + replicas
              + ", but the broker has "
              + nodes
              + (nodes == 1 ? " node" : " nodes")
              + ", so it could create no topic. Lower it, or ask for nodes("
              + replicas
              + ").");
    }
  }

  /** Throws an IllegalArgumentException that names the topic and its first bad config. */
  public static void checkTopic(String topic, Map<String, String> own, Configs configs) {
    for (String name : own.keySet()) {
      if (Catalog.topic().find(name) == null) {
        throw new IllegalArgumentException(
            "Topic \"" + topic + "\" has the unknown config \"" + name + "\". " + topicHint(name));
      }
    }
    try {
      configs.check(ConfigScope.TOPIC, topic, own);
    } catch (Refusal refusal) {
      throw new IllegalArgumentException(
          "Topic \"" + topic + "\" has a bad config. " + refusal.getMessage());
    }
  }

  private static void requireBrokerName(String name) {
    String base = BrokerNames.base(name);
    if (Catalog.broker().find(base) == null && !BrokerNames.isUnlisted(base)) {
      String prefix = name.substring(0, name.length() - base.length());
      throw new IllegalArgumentException(
          "Unknown broker config \"" + name + "\". " + brokerHint(prefix, base));
    }
  }

  private static String brokerHint(String prefix, String name) {
    ConfigKey ofTopic = Catalog.topic().find(name);
    ConfigKey ofGroup = Catalog.group().find(name);
    if (ofTopic != null) {
      return "It is a topic config: declare it with a topic" + defaultHint(ofTopic);
    }
    if (ofGroup != null) {
      return "It is a group config: set it on a group with an Admin client" + defaultHint(ofGroup);
    }
    if (CLIENT_CONFIGS.contains(name)) {
      return "It is a client config: set it on the producer or consumer.";
    }
    List<String> names = names(Catalog.broker());
    names.addAll(BrokerNames.UNLISTED);
    return "The nearest valid name is \"" + prefix + Names.nearest(name, names) + "\".";
  }

  private static String defaultHint(ConfigKey key) {
    return key.synonyms().isEmpty()
        ? "."
        : ", or set the default for all as \"" + key.synonyms().get(0) + "\".";
  }

  private static String topicHint(String name) {
    for (ConfigKey key : Catalog.topic().keys()) {
      if (key.synonyms().contains(name)) {
        return "It is a broker config, which a topic calls \"" + key.name() + "\".";
      }
    }
    return Catalog.broker().find(name) != null
        ? "It is a broker config."
        : "The nearest valid name is \"" + Names.nearest(name, names(Catalog.topic())) + "\".";
  }

  private static List<String> names(Catalog catalog) {
    return catalog.keys().stream()
        .map(ConfigKey::name)
        .collect(Collectors.toCollection(ArrayList::new));
  }
}

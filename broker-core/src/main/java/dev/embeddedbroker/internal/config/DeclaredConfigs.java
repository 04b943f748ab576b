package dev.embeddedbroker.internal.config;

import dev.embeddedbroker.internal.logging.Warnings;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.shared.text.Names;
import dev.embeddedbroker.internal.shared.text.Words;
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

  private static final List<String> OF_ONE_NODE =
      List.of("broker.rack", "listeners", "advertised.listeners");
  // Shorter names can differ in two characters by chance.
  private static final int LONG_NAME = 12;
  // Of the JVM, since each test starts a broker with the same configs.
  private static final Warnings WARNINGS = new Warnings();

  private DeclaredConfigs() {}

  /** Nodes share one state, so only what tells them apart can differ. */
  public static void checkNode(int node, Map<String, String> declared, int nodes) {
    if (node < 0 || node >= nodes) {
      throw new IllegalArgumentException(
          "There is no node "
              + node
              + " to configure: the broker has "
              + nodes
              + ", and ids count from 0");
    }
    for (String name : declared.keySet()) {
      if (isKnown(name)
          && !OF_ONE_NODE.contains(name)
          && Support.of(name) != Support.Kind.NO_EFFECT) {
        throw new IllegalArgumentException(
            "Config "
                + name
                + " must be the same on every node. One node can have its own "
                + OF_ONE_NODE);
      }
    }
  }

  /** Throws an IllegalArgumentException that names the first bad broker config. */
  public static void checkBroker(Map<String, String> declared, int nodes, boolean kafkaDefaults) {
    try {
      for (Map.Entry<String, String> config : declared.entrySet()) {
        if (isKnown(config.getKey())) {
          Support.require(config.getKey(), config.getValue());
          BrokerRules.checkValue(config.getKey(), config.getValue());
        }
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
      WARNINGS.once(
          "replicas " + replicas + " " + nodes,
          "default.replication.factor is "
              + replicas
              + ", but the broker has "
              + nodes
              + (nodes == 1 ? " node" : " nodes")
              + ", so it can create no topic on first use. Lower it, or ask for nodes("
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

  /**
   * Kafka ignores a name that it does not know. So does this broker, unless it is plainly a slip.
   */
  private static boolean isKnown(String name) {
    String base = BrokerNames.base(name);
    if (Catalog.broker().find(base) != null || BrokerNames.isUnlisted(base)) {
      return true;
    }
    String hint = otherKindOf(base);
    if (hint.isEmpty()) {
      List<String> names = names(Catalog.broker());
      names.addAll(BrokerNames.UNLISTED);
      String nearest = Names.nearest(Words.plain(base), names);
      if (base.startsWith("embedded.")
          || Names.editDistance(Names.asTyped(Words.plain(base)), nearest)
              <= (base.length() < LONG_NAME ? 1 : 2)) {
        throw new IllegalArgumentException(
            "Unknown broker config "
                + Words.quoted(name)
                + ". The nearest valid name is \""
                + name.substring(0, name.length() - base.length())
                + nearest
                + "\".");
      }
    }
    WARNINGS.once(
        name,
        ("The broker config "
                + Words.quoted(name)
                + " is ignored, as Kafka 4.4 ignores it. "
                + hint)
            .strip());
    return false;
  }

  private static String otherKindOf(String name) {
    ConfigKey ofTopic = Catalog.topic().find(name);
    ConfigKey ofGroup = Catalog.group().find(name);
    if (ofTopic != null) {
      return "It is a topic config: declare it with a topic" + defaultHint(ofTopic);
    }
    if (ofGroup != null) {
      return "It is a group config: set it on a group with an Admin client" + defaultHint(ofGroup);
    }
    return CLIENT_CONFIGS.contains(name)
        ? "It is a client config: set it on the producer or consumer."
        : "";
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

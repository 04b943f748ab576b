package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.internal.cluster.TopicNames;
import dev.embeddedbroker.internal.config.Catalog;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.config.DeclaredConfigs;
import dev.embeddedbroker.internal.config.Limit;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.hooks.DeclaredTopic;
import dev.embeddedbroker.internal.loop.BrokerSpec;
import java.util.HashMap;
import java.util.Map;

/** Finds on the caller's thread whatever in a description would fail later on the broker's. */
final class SpecChecks {
  private static final int FAR_BELOW_DEFAULT_PARTITIONS = 1_000;

  private SpecChecks() {}

  static void check(BrokerSpec spec) {
    checkPartitions(spec);
    Map<String, String> byMetricName = new HashMap<>();
    for (DeclaredTopic topic : spec.topics()) {
      String name = topic.name();
      if (name.equals(TopicNames.METADATA_LOG)) {
        throw new IllegalArgumentException("Kafka reserves the name \"" + name + "\"");
      }
      String twin = byMetricName.put(TopicNames.metricName(name), name);
      if (twin != null) {
        throw new IllegalArgumentException(
            "Topics \""
                + twin
                + "\" and \""
                + name
                + "\" collide: Kafka allows no two names that differ only in '.' and '_'");
      }
      if (!topic.config().isEmpty()) {
        DeclaredConfigs.checkTopic(
            name, topic.config(), new Configs(spec.config(), spec.nodes(), spec.kafkaDefaults()));
      }
    }
  }

  private static void checkPartitions(BrokerSpec spec) {
    long declared = 0;
    for (DeclaredTopic topic : spec.topics()) {
      declared += topic.partitions();
    }
    if (spec.config().isEmpty() && declared < FAR_BELOW_DEFAULT_PARTITIONS) {
      return;
    }
    Settings broker = new Configs(spec.config(), spec.nodes(), spec.kafkaDefaults()).broker();
    long limit = Limit.PARTITIONS.in(broker);
    if (declared > limit) {
      throw new IllegalArgumentException(
          Limit.PARTITIONS.explain("Cannot declare " + declared + " partitions", broker));
    }
    for (Map.Entry<String, String> config : spec.config().entrySet()) {
      String name = config.getKey();
      if (name.endsWith("num.partitions")
          && Catalog.broker().find(name) != null
          && broker.getLong(name) > limit) {
        throw new IllegalArgumentException(
            Limit.PARTITIONS.explain(name + " cannot be " + config.getValue(), broker));
      }
    }
  }
}

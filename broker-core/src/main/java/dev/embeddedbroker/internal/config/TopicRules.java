package dev.embeddedbroker.internal.config;

import java.util.List;
import java.util.Map;

/** What Kafka asks of a topic's configs. */
final class TopicRules {
  private TopicRules() {}

  static void check(Map<String, String> own, Settings inherited) {
    for (String name : own.keySet()) {
      if (Catalog.topic().find(name) == null) {
        throw ConfigValues.invalid("Unknown topic config name: " + name);
      }
    }
    for (Map.Entry<String, String> config : own.entrySet()) {
      ConfigValues.check(Catalog.topic().get(config.getKey()), config.getValue());
      if (config.getKey().endsWith(".throttled.replicas")) {
        checkThrottledReplicas(config.getKey(), ConfigValues.items(config.getValue()));
      }
    }
    Settings topic = name -> own.containsKey(name) ? own.get(name) : inherited.find(name);
    long minLag = topic.getLong("min.compaction.lag.ms");
    long maxLag = topic.getLong("max.compaction.lag.ms");
    if (minLag > maxLag) {
      throw ConfigValues.invalid(
          "conflict topic config setting min.compaction.lag.ms ("
              + minLag
              + ") > max.compaction.lag.ms ("
              + maxLag
              + ")");
    }
    if (topic.getBoolean("remote.storage.enable")) {
      throw ConfigValues.invalid(
          "Tiered Storage functionality is disabled in the broker. Topic cannot be configured with remote log storage.");
    }
  }

  private static void checkThrottledReplicas(String name, List<String> replicas) {
    if (!String.join("", replicas).equals("*")
        && !replicas.stream().allMatch(replica -> replica.matches("([0-9]+:[0-9]+)?"))) {
      throw ConfigValues.invalid(
          name,
          replicas,
          name
              + " must be the literal '*' or a list of replicas in the following format: [partitionId]:[brokerId],[partitionId]:[brokerId],...");
    }
  }
}

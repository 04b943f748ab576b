package dev.embeddedbroker.internal.config;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every config of a cluster, and the order in which their sources win. */
public final class Configs {
  private final Map<String, String> atStart = new HashMap<>();
  private final Map<String, Map<String, String>> byTopic = new HashMap<>();
  private final Map<String, Map<String, String>> byGroup = new HashMap<>();
  private final boolean kafkaDefaults;

  public Configs(Map<String, String> declared, int nodes, boolean kafkaDefaults) {
    this.kafkaDefaults = kafkaDefaults;
    atStart.putAll(Presets.forNodes(nodes));
    if (!kafkaDefaults) {
      atStart.putAll(Presets.withoutWaiting());
    }
    atStart.putAll(declared);
  }

  /** Whether the differences from Kafka that save waiting are switched off. */
  public boolean kafkaDefaults() {
    return kafkaDefaults;
  }

  public Settings broker() {
    return this::brokerValue;
  }

  public Settings topic(String topic) {
    return name -> resolve(Catalog.topic().get(name), byTopic.getOrDefault(topic, Map.of()));
  }

  public Settings group(String groupId) {
    return name -> resolve(Catalog.group().get(name), byGroup.getOrDefault(groupId, Map.of()));
  }

  public void setTopicOverrides(String topic, Map<String, String> overrides) {
    if (overrides.isEmpty()) {
      byTopic.remove(topic);
    } else {
      byTopic.put(topic, Map.copyOf(overrides));
    }
  }

  private @Nullable String brokerValue(String name) {
    String value = atStart.get(name);
    return value != null ? value : Catalog.broker().get(name).defaultValue();
  }

  private @Nullable String resolve(ConfigKey key, Map<String, String> overrides) {
    String own = overrides.get(key.name());
    if (own != null) {
      return own;
    }
    for (String synonym : key.synonyms()) {
      String value = atStart.get(synonym);
      if (value != null) {
        return inMillisIfCoarser(synonym, value);
      }
    }
    return key.defaultValue();
  }

  private static String inMillisIfCoarser(String name, String value) {
    long unit = name.endsWith(".hours") ? 3_600_000 : name.endsWith(".minutes") ? 60_000 : 0;
    return unit == 0 ? value : Long.toString(Math.max(-1, Long.parseLong(value.trim()) * unit));
  }
}

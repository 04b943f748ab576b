package dev.embeddedbroker.internal.config;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Every config of a cluster: those it started with, and those that clients have set since. */
public final class Configs {
  /** The name of the broker resource that holds the defaults of all nodes. */
  public static final String CLUSTER_DEFAULT = "";

  private final Map<String, String> atStart;
  private final Map<ConfigScope, Map<String, Map<String, String>>> overrides = new HashMap<>();

  private final Set<String> declaredNames;
  private final int nodes;
  private final boolean kafkaDefaults;
  private final Memo broker = new Memo(name -> inForce().brokerValue(name));
  private final Memo topicDefaults =
      new Memo(name -> inForce().inherited(Catalog.topic().get(name)).value());
  private final Memo groupDefaults =
      new Memo(name -> inForce().inherited(Catalog.group().get(name)).value());

  private final Limits limits = new Limits(broker);

  public Configs(Map<String, String> declared, int nodes, boolean kafkaDefaults) {
    this.nodes = nodes;
    this.declaredNames = declared.keySet();
    this.kafkaDefaults = kafkaDefaults;
    atStart = Presets.inForce(declared, nodes, kafkaDefaults);
    // Kafka's controller pins this one as a cluster default when it first starts (KIP-966).
    resources(ConfigScope.BROKER)
        .put(
            CLUSTER_DEFAULT,
            Map.of("min.insync.replicas", atStart.getOrDefault("min.insync.replicas", "1").trim()));
  }

  /** Whether the differences from Kafka that save waiting are switched off. */
  public boolean kafkaDefaults() {
    return kafkaDefaults;
  }

  /** Whether nobody has chosen the value of a group's config. */
  public boolean isPreset(String groupId, String name) {
    return !declaredNames.contains("group.".concat(name))
        && !overrides(ConfigScope.GROUP, groupId).containsKey(name);
  }

  /** The broker configs as they stood at the start, without Kafka's defaults. */
  Map<String, String> atStart() {
    return Collections.unmodifiableMap(atStart);
  }

  /** Reads configs as they are declared, with Kafka's defaults. */
  public static Settings declared(Map<String, String> values) {
    return new Layers(List.of(new Layers.Layer(ConfigSource.START, values)))::brokerValue;
  }

  public Settings broker() {
    return broker;
  }

  public Limits limits() {
    return limits;
  }

  public Settings topic(String topic) {
    return over(topicDefaults, resources(ConfigScope.TOPIC), topic);
  }

  public Settings group(String groupId) {
    return over(groupDefaults, resources(ConfigScope.GROUP), groupId);
  }

  /** The configs that are set on the resource itself. */
  public Map<String, String> overrides(ConfigScope scope, String name) {
    return resources(scope).getOrDefault(name, Map.of());
  }

  /** The names of the resources that have configs of their own. */
  public Set<String> overridden(ConfigScope scope) {
    return new TreeSet<>(resources(scope).keySet());
  }

  /** Refuses what Kafka would refuse as the whole of a resource's own configs. */
  public void check(ConfigScope scope, String name, Map<String, String> values) {
    switch (scope) {
      case TOPIC -> TopicRules.check(values, topicDefaults);
      case GROUP -> GroupRules.check(values, broker);
      case BROKER -> {
        BrokerRules.checkAltered(name, values, Presets.applyTo(atStart, nodes, kafkaDefaults));
        BrokerRules.checkThreadCounts(values, layers(overrides(scope, name), atStart)::brokerValue);
      }
      case BROKER_LOGGER -> values.forEach(Loggers::check);
      case CLIENT_METRICS -> ClientMetricsRules.check(values);
    }
    for (String value : values.values()) {
      if (value.length() > Short.MAX_VALUE) {
        throw ConfigValues.invalid(
            "The configuration value cannot be added because it exceeds the maximum value size of 32767 bytes.");
      }
    }
  }

  /** Replaces a resource's own configs with ones that have been checked. */
  public void setOverrides(ConfigScope scope, String name, Map<String, String> values) {

    if (values.isEmpty()) {
      resources(scope).remove(name);
    } else {
      resources(scope).put(name, Map.copyOf(values));
    }
    if (scope == ConfigScope.BROKER) {
      List.of(broker, topicDefaults, groupDefaults).forEach(Memo::forget);
    }
  }

  public void setTopicOverrides(String topic, Map<String, String> values) {
    setOverrides(ConfigScope.TOPIC, topic, values);
  }

  Layers layers(Map<String, String> ofNode, Map<String, String> ofStart) {
    return new Layers(
        List.of(
            new Layers.Layer(ConfigSource.NODE, ofNode),
            new Layers.Layer(ConfigSource.CLUSTER, overrides(ConfigScope.BROKER, CLUSTER_DEFAULT)),
            new Layers.Layer(ConfigSource.START, ofStart)));
  }

  // The nodes share one state, so a node's own value takes effect once all of them have it.
  private Layers inForce() {
    Map<String, String> agreed = new HashMap<>(overrides(ConfigScope.BROKER, "0"));
    for (int node = 1; node < nodes && !agreed.isEmpty(); node++) {
      agreed.entrySet().retainAll(overrides(ConfigScope.BROKER, Integer.toString(node)).entrySet());
    }
    return layers(agreed, atStart);
  }

  private Map<String, Map<String, String>> resources(ConfigScope scope) {
    return overrides.computeIfAbsent(scope, absent -> new HashMap<>());
  }

  private static Settings over(
      Settings defaults, Map<String, Map<String, String>> resources, String resource) {
    return name -> {
      Map<String, String> own = resources.get(resource);
      String value = own == null ? null : own.get(name);
      return value != null ? value : defaults.find(name);
    };
  }

  /** Every request reads configs, so each is worked out once between changes. */
  private static final class Memo implements Settings {
    private final Map<String, Optional<String>> known = new HashMap<>();
    private final Settings source;

    Memo(Settings source) {
      this.source = source;
    }

    @Override
    public @Nullable String find(String name) {
      Optional<String> value = known.get(name);
      if (value == null) {
        value = Optional.ofNullable(source.find(name));
        known.put(name, value);
      }
      return value.orElse(null);
    }

    void forget() {
      known.clear();
    }
  }
}

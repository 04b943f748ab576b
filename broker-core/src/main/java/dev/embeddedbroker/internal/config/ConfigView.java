package dev.embeddedbroker.internal.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes configs as one node reports them to a client. */
public final class ConfigView {
  private final Configs configs;
  private final String node;
  private final Layers layers;

  /**
   * The identity holds the configs that say which node this is. It hides what the user declared.
   */
  public ConfigView(Configs configs, int nodeId, Map<String, String> identity) {
    this.configs = configs;
    this.node = Integer.toString(nodeId);
    Map<String, String> atStart = new HashMap<>(configs.atStart());
    atStart.putAll(identity);
    this.layers = configs.layers(configs.overrides(ConfigScope.BROKER, node), atStart);
  }

  public List<ConfigEntry> describe(ConfigScope scope, String name) {
    Map<String, String> own = configs.overrides(scope, name);
    return switch (scope) {
      case TOPIC ->
          visible(Catalog.topic(), own)
              .map(key -> entry(key, own, ConfigSource.TOPIC, topicSynonyms(key)))
              .toList();
      case GROUP ->
          visible(Catalog.group(), own)
              .map(key -> entry(key, own, ConfigSource.GROUP, groupSynonyms(key)))
              .toList();
      case CLIENT_METRICS ->
          visible(Catalog.clientMetrics(), own)
              .map(key -> entry(key, own, ConfigSource.CLIENT_METRICS, List.of()))
              .toList();
      case BROKER -> name.equals(Configs.CLUSTER_DEFAULT) ? clusterDefaults(own) : brokerEntries();
      case BROKER_LOGGER -> loggers(configs.overrides(scope, node));
    };
  }

  /** What CreateTopics reports. Unlike a description, it shows values as they were typed. */
  public List<ConfigEntry> ofNewTopic(Map<String, String> own) {
    return visible(Catalog.topic(), own)
        .map(
            key -> {
              String typed = own.get(key.name());
              Layers.Inherited found =
                  typed != null
                      ? new Layers.Inherited(typed, ConfigSource.TOPIC)
                      : layers.inherited(key);
              return new ConfigEntry(
                  key.name(), found.value(), key.type(), found.source(), false, List.of());
            })
        .toList();
  }

  private static Stream<ConfigKey> visible(Catalog catalog, Map<String, String> own) {
    return catalog.keys().stream()
        .filter(key -> !key.is(ConfigKey.Flag.INTERNAL) || own.containsKey(key.name()));
  }

  private ConfigEntry entry(
      ConfigKey key,
      Map<String, String> own,
      ConfigSource ownSource,
      List<ConfigEntry.Synonym> inherited) {
    String typed = own.get(key.name());
    String value = canonical(key, typed != null ? typed : layers.inherited(key).value());
    List<ConfigEntry.Synonym> synonyms = new ArrayList<>(inherited);
    if (typed != null) {
      synonyms.add(0, new ConfigEntry.Synonym(key.name(), value, ownSource));
    }
    return new ConfigEntry(key.name(), value, key.type(), strongest(synonyms), false, synonyms);
  }

  private List<ConfigEntry.Synonym> topicSynonyms(ConfigKey key) {
    return key.synonyms().isEmpty() ? List.of() : brokerSynonyms(key.synonyms().get(0));
  }

  private List<ConfigEntry.Synonym> groupSynonyms(ConfigKey key) {
    if (key.synonyms().isEmpty() && key.defaultValue() != null) {
      return List.of(new ConfigEntry.Synonym(key.name(), key.defaultValue(), ConfigSource.DEFAULT));
    }
    return topicSynonyms(key);
  }

  private List<ConfigEntry> brokerEntries() {
    Map<String, String> set = new HashMap<>();
    layers.layers().forEach(layer -> layer.values().forEach(set::putIfAbsent));
    Set<String> names = new TreeSet<>(set.keySet());
    visible(Catalog.broker(), set).forEach(key -> names.add(key.name()));
    return names.stream()
        .map(
            name -> {
              ConfigKey key = Catalog.broker().find(name);
              String value = key == null ? set.get(name) : canonical(key, layers.brokerValue(name));
              return brokerEntry(name, value, brokerSynonyms(name));
            })
        .toList();
  }

  private List<ConfigEntry> clusterDefaults(Map<String, String> own) {
    return new TreeSet<>(own.keySet())
        .stream()
            .map(
                name ->
                    brokerEntry(
                        name,
                        own.get(name),
                        brokerSynonyms(name).stream()
                            .filter(synonym -> synonym.source() == ConfigSource.CLUSTER)
                            .toList()))
            .toList();
  }

  private static ConfigEntry brokerEntry(
      String name, @Nullable String value, List<ConfigEntry.Synonym> synonyms) {
    ConfigKey key = Catalog.broker().find(name);
    boolean dynamic =
        key != null ? key.is(ConfigKey.Flag.DYNAMIC) : BrokerRules.isReplicationThrottle(name);
    ConfigType type = brokerType(name);
    return new ConfigEntry(
        name, type.isSensitive() ? null : value, type, strongest(synonyms), !dynamic, synonyms);
  }

  /** As in Kafka, the list starts at the first value under the name itself, or is empty. */
  private List<ConfigEntry.Synonym> brokerSynonyms(String name) {
    List<String> names = BrokerNames.synonyms(name);
    List<ConfigEntry.Synonym> found = new ArrayList<>();
    for (Layers.Layer layer : layers.layers()) {
      names.forEach(
          each ->
              found.add(new ConfigEntry.Synonym(each, layer.values().get(each), layer.source())));
    }
    for (String each : names) {
      ConfigKey key = Catalog.broker().find(each);
      found.add(
          new ConfigEntry.Synonym(
              each, key == null ? null : key.defaultValue(), ConfigSource.DEFAULT));
    }
    boolean sensitive = brokerType(name).isSensitive();
    return found.stream()
        .filter(synonym -> synonym.value() != null)
        .dropWhile(synonym -> !synonym.name().equals(name))
        .map(
            synonym ->
                sensitive
                    ? new ConfigEntry.Synonym(synonym.name(), null, synonym.source())
                    : synonym)
        .toList();
  }

  private static ConfigType brokerType(String name) {
    ConfigKey key = Catalog.broker().find(BrokerNames.base(name));
    return key != null
        ? key.type()
        : BrokerRules.isReplicationThrottle(name) ? ConfigType.LONG : ConfigType.UNKNOWN;
  }

  private static List<ConfigEntry> loggers(Map<String, String> levels) {
    String rootLevel = levels.getOrDefault(Loggers.ROOT, "INFO");
    return Loggers.NAMES.stream()
        .map(
            name ->
                new ConfigEntry(
                    name,
                    levels.getOrDefault(name, rootLevel),
                    ConfigType.UNKNOWN,
                    ConfigSource.LOGGER,
                    false,
                    List.of()))
        .toList();
  }

  private static ConfigSource strongest(List<ConfigEntry.Synonym> synonyms) {
    return synonyms.isEmpty() ? ConfigSource.DEFAULT : synonyms.get(0).source();
  }

  private static @Nullable String canonical(ConfigKey key, @Nullable String value) {
    return value == null ? null : ConfigValues.canonical(key, value);
  }
}

package dev.embeddedbroker.internal.config;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sources of broker configs as one node sees them, strongest first. */
record Layers(List<Layer> layers) {
  /** The value of a broker config. */
  @Nullable String brokerValue(String name) {
    for (Layer layer : layers) {
      String value = layer.values.get(name);
      if (value != null) {
        return value;
      }
    }
    return BrokerNames.hasListenerPrefix(name)
            || (BrokerNames.isUnlisted(name) && Catalog.broker().find(name) == null)
        ? null
        : Catalog.broker().get(name).defaultValue();
  }

  /** What a topic or group that does not set the config gets. */
  Inherited inherited(ConfigKey key) {
    for (Layer layer : layers) {
      for (String synonym : key.synonyms()) {
        String value = layer.values.get(synonym);
        if (value != null) {
          return new Inherited(converted(synonym, value), layer.source);
        }
      }
    }
    return new Inherited(key.defaultValue(), ConfigSource.DEFAULT);
  }

  private static String converted(String name, String value) {
    if (name.endsWith(".assignors")) {
      return ConfigValues.items(value).get(0);
    }
    long unit =
        name.endsWith(".hours")
            ? 3_600_000
            : name.endsWith(".minutes") ? 60_000 : name.equals("log.retention.ms") ? 1 : 0;
    return unit == 0 ? value : Long.toString(Math.max(-1, Long.parseLong(value.trim()) * unit));
  }

  record Layer(ConfigSource source, Map<String, String> values) {}

  record Inherited(@Nullable String value, ConfigSource source) {}
}

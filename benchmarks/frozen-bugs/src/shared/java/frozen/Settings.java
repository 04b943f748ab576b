package frozen;

import java.util.Map;
import java.util.Properties;

/** An application takes only the address from the test, so Kafka's timers and sizes are its own. */
final class Settings {
  private Settings() {}

  static String address(Map<String, Object> config) {
    return String.valueOf(config.get("bootstrap.servers"));
  }

  static Map<String, Object> producer(Map<String, Object> config) {
    return Map.of("bootstrap.servers", address(config));
  }

  static Map<String, Object> consumer(Map<String, Object> config) {
    return Map.of(
        "bootstrap.servers", address(config),
        "group.id", "billing",
        "auto.offset.reset", "earliest",
        "enable.auto.commit", "false");
  }

  static Properties properties(Map<String, Object> settings) {
    var properties = new Properties();
    properties.putAll(settings);
    return properties;
  }
}

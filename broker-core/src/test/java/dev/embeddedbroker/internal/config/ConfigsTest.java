package dev.embeddedbroker.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConfigsTest {
  private final Configs configs = new Configs(Map.of("log.retention.minutes", "2"), 2, false);

  @Test
  void strongerSourcesWinAtOnce() {
    Settings topic = configs.topic("orders");
    assertThat(topic.getLong("retention.ms")).isEqualTo(120_000);
    configs.setOverrides(
        ConfigScope.BROKER, Configs.CLUSTER_DEFAULT, Map.of("log.retention.ms", "5"));
    assertThat(topic.getLong("retention.ms")).isEqualTo(5);
    configs.setTopicOverrides("orders", Map.of("retention.ms", "7"));
    assertThat(topic.getLong("retention.ms")).isEqualTo(7);
    assertThat(configs.topic("other").getLong("retention.ms")).isEqualTo(5);
  }

  @Test
  void valueOfANodeTakesEffectOnceAllHaveIt() {
    configs.setOverrides(ConfigScope.BROKER, "0", Map.of("message.max.bytes", "99"));
    assertThat(configs.broker().getInt("message.max.bytes")).isEqualTo(1_048_588);
    assertThat(described(0, ConfigScope.BROKER, "message.max.bytes")).isEqualTo("99");
    assertThat(described(1, ConfigScope.BROKER, "message.max.bytes")).isEqualTo("1048588");

    configs.setOverrides(ConfigScope.BROKER, "1", Map.of("message.max.bytes", "99"));
    assertThat(configs.topic("orders").getInt("max.message.bytes")).isEqualTo(99);
  }

  @Test
  void loggersFollowTheRootUntilTheyAreSet() {
    configs.setOverrides(ConfigScope.BROKER_LOGGER, "0", Map.of("root", "WARN", "kafka", "DEBUG"));
    assertThat(described(0, ConfigScope.BROKER_LOGGER, "kafka")).isEqualTo("DEBUG");
    assertThat(described(0, ConfigScope.BROKER_LOGGER, "org.apache.kafka")).isEqualTo("WARN");
    assertThat(described(1, ConfigScope.BROKER_LOGGER, "kafka")).isEqualTo("INFO");
    assertThatThrownBy(() -> configs.check(ConfigScope.BROKER_LOGGER, "0", Map.of("root", "LOUD")))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("not a supported log level");
  }

  @Test
  void everyDefaultInTheTablesIsValid() {
    for (Catalog catalog :
        List.of(Catalog.broker(), Catalog.topic(), Catalog.group(), Catalog.clientMetrics())) {
      assertThat(catalog.keys()).isNotEmpty();
      catalog.keys().stream()
          .filter(key -> key.defaultValue() != null)
          .forEach(
              key ->
                  assertThatCode(() -> ConfigValues.check(key, key.defaultValue()))
                      .as(key.name())
                      .doesNotThrowAnyException());
    }
  }

  private String described(int node, ConfigScope scope, String name) {
    return new ConfigView(configs, node, Map.of())
        .describe(scope, Integer.toString(node)).stream()
            .filter(entry -> entry.name().equals(name))
            .findAny()
            .orElseThrow()
            .value();
  }
}

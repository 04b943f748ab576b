package dev.embeddedbroker.compat.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.coordinator.group.GroupConfig;
import org.apache.kafka.server.config.AbstractKafkaConfig;
import org.apache.kafka.server.config.DynamicBrokerConfig;
import org.apache.kafka.server.config.ServerTopicConfigSynonyms;
import org.apache.kafka.server.metrics.ClientMetricsConfigs;
import org.apache.kafka.storage.internals.log.LogConfig;
import org.junit.jupiter.api.Test;

/**
 * Makes the broker's tables of configs from Kafka's own definitions. With {@code
 * -Dcompat.rewrite=true}, it first writes them.
 */
class ConfigTablesTest {
  private static final Path TABLES =
      Path.of("../broker-core/src/main/resources/dev/embeddedbroker/internal/config");

  @Test
  void broker() throws IOException {
    check(
        "broker",
        AbstractKafkaConfig.CONFIG_DEF,
        ConfigTablesTest::howItIsAltered,
        name -> Stream.empty());
  }

  @Test
  void topic() throws IOException {
    check(
        "topic",
        LogConfig.configDefCopy(),
        name -> Stream.empty(),
        name ->
            ServerTopicConfigSynonyms.ALL_TOPIC_CONFIG_SYNONYMS
                .getOrDefault(name, List.of())
                .stream()
                .map(synonym -> synonym.name()));
  }

  @Test
  void group() throws IOException {
    check(
        "group",
        GroupConfig.CONFIG_DEF,
        name -> Stream.empty(),
        name -> GroupConfig.brokerSynonym(name).stream());
  }

  @Test
  void clientMetrics() throws IOException {
    check(
        "client-metrics",
        ClientMetricsConfigs.configDef(),
        name -> Stream.empty(),
        name -> Stream.empty());
  }

  private static void check(
      String table,
      ConfigDef definitions,
      Function<String, Stream<String>> flags,
      Function<String, Stream<String>> synonyms)
      throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add(
        "# Made from Kafka's definitions by ConfigTablesTest. ConfigKey explains the columns.");
    for (ConfigDef.ConfigKey key : new TreeMap<>(definitions.configKeys()).values()) {
      lines.add(
          String.join(
                  "\t",
                  key.name,
                  key.type.name(),
                  defaultOf(key),
                  validValues(key),
                  Stream.concat(flagsOf(key), flags.apply(key.name))
                      .sorted()
                      .collect(Collectors.joining(",")),
                  synonyms.apply(key.name).collect(Collectors.joining(",")))
              .stripTrailing());
    }
    Path file = TABLES.resolve(table + ".tsv");
    if (Boolean.getBoolean("compat.rewrite")) {
      Files.writeString(file, String.join("\n", lines) + "\n");
    }
    assertThat(Files.readAllLines(file)).containsExactlyElementsOf(lines);
  }

  private static String defaultOf(ConfigDef.ConfigKey key) {
    // A group that names no assignor is described with the broker's first.
    if (key.name.equals("streams.assignor.name")) {
      return defaultOf(AbstractKafkaConfig.CONFIG_DEF.configKeys().get("group.streams.assignors"));
    }
    return key.defaultValue == null || !key.hasDefault()
        ? "<none>"
        : ConfigDef.convertToString(key.defaultValue, key.type);
  }

  /** Only ranges and choices have a form that the broker reads. */
  private static String validValues(ConfigDef.ConfigKey key) {
    String valid = Objects.toString(key.validator, "");
    return valid.matches("(\\(case insensitive\\) )?\\[[^]]+].*")
            && !valid.contains("partitionId")
            && !valid.contains("by_duration")
        ? valid.replaceFirst(" \\(empty.*", "")
        : "";
  }

  private static Stream<String> flagsOf(ConfigDef.ConfigKey key) {
    boolean nonEmpty =
        key.validator instanceof ConfigDef.NonEmptyString
            || (key.type == ConfigDef.Type.LIST
                && key.validator != null
                && catchThrowable(() -> key.validator.ensureValid(key.name, List.of())) != null);
    return Stream.of(key.internalConfig ? "internal" : "", nonEmpty ? "non_empty" : "")
        .filter(flag -> !flag.isEmpty());
  }

  private static Stream<String> howItIsAltered(String name) {
    Properties one = new Properties();
    one.put(name, "");
    return Stream.of(
            DynamicBrokerConfig.ALL_DYNAMIC_CONFIGS.contains(name) ? "dynamic" : "",
            DynamicBrokerConfig.perBrokerConfigs(one).isEmpty() ? "" : "per_node",
            DynamicBrokerConfig.securityConfigsWithoutListenerPrefix(one).isEmpty()
                ? ""
                : "per_listener")
        .filter(flag -> !flag.isEmpty());
  }
}

package dev.embeddedbroker.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Clients;
import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.server.policy.AlterConfigPolicy;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.apache.kafka.server.telemetry.ClientTelemetryExporterProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each of Kafka's configs is applied, or has no effect that a client could see, or is refused. */
class SupportTest {
  private static final String PREFIX = "listener.name.plaintext.";

  /** What the code puts in front of the ends of names that it builds. */
  private static final Pattern BUILT =
      Pattern.compile(
          "group\\.(consumer|share|streams)\\.(min\\.|max\\.)?|ssl\\.|offsets\\.topic\\.|transaction\\.state\\.log\\.|share\\.coordinator\\.state\\.topic\\.");

  @Test
  void everyConfigThatCountsAsAppliedIsReadByTheBroker() throws IOException {
    StringBuilder code = new StringBuilder();
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        code.append(Files.readString(file));
      }
    }
    Set<String> inherited =
        Stream.of(Catalog.topic(), Catalog.group())
            .flatMap(catalog -> catalog.keys().stream())
            .flatMap(key -> key.synonyms().stream())
            .collect(Collectors.toSet());
    assertThat(
            names(Support.Kind.APPLIED)
                .filter(name -> !inherited.contains(name))
                .filter(
                    name ->
                        code.indexOf('"' + name + '"') < 0
                            && code.indexOf('"' + BUILT.matcher(name).replaceFirst("") + '"') < 0))
        .as("Configs to apply, or to list in support.tsv")
        .isEmpty();
  }

  @Test
  void refusedConfigIsNamedWithOrWithoutAPrefix() {
    names(Support.Kind.REFUSED)
        .forEach(
            name -> {
              String value =
                  switch (Catalog.broker().get(name).type()) {
                    case BOOLEAN -> "true";
                    case INT -> "5";
                    default -> "com.example.Own";
                  };
              for (String given :
                  Support.of(PREFIX + name) == Support.Kind.REFUSED
                      ? List.of(name, PREFIX + name)
                      : List.of(name)) {
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> new BrokerBuilder().config(given, value).checked())
                    .withMessageContaining(given + " cannot be honoured: ");
              }
            });
    assertThat(Support.of(PREFIX + "plain.sasl.server.callback.handler.class"))
        .isEqualTo(Support.Kind.REFUSED);
  }

  @Test
  void everyConfigIsTakenWithKafkasDefault() {
    for (ConfigKey key : Catalog.broker().keys()) {
      if (key.defaultValue() != null && !key.defaultValue().equals("GSSAPI")) {
        assertThat(
                new BrokerBuilder()
                    .config(key.name(), key.defaultValue())
                    .config(PREFIX + key.name(), key.defaultValue())
                    .checked()
                    .config())
            .containsKey(key.name());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "confluent.support.metrics.enable=false",
        "host.name=a",
        "advertised.port=1",
        "quota.producer.default=1",
        "auto.include.jmx.reporter=true",
        "fetch.message.max.bytes=1",
        "file.delete.delay.ms=1",
        "default.replication.factor=2",
        "confluent.offsets.num.partitions=x"
      })
  void whatKafkaStartsWithStartsHere(String line) {
    try (Broker broker =
        Broker.builder().topic("t", 1).config(line.split("=")[0], line.split("=")[1]).start()) {
      Clients.send(broker, "t", "tea");
      assertThat(broker.topic("t").records()).hasSize(1);
    }
  }

  public abstract static class TelemetryReporter implements ClientTelemetryExporterProvider {}

  public abstract static class OwnReporter extends TelemetryReporter {}

  @Test
  void reporterIsRefusedOnlyIfClientsCouldTell() {
    String harmless = JmxReporter.class.getName() + ", com.example.NotOnTheClassPath";
    assertThat(new BrokerBuilder().config("metric.reporters", harmless).checked().config())
        .containsKey("metric.reporters");
    String own = OwnReporter.class.getName();
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> new BrokerBuilder().config("metric.reporters", harmless + ", " + own).checked())
        .withMessageContaining(own + " receives client telemetry");
  }

  public static final class NoSinglePartitions implements CreateTopicPolicy, AlterConfigPolicy {
    @Override
    public void validate(CreateTopicPolicy.RequestMetadata request) {
      if (request.numPartitions() == 1) {
        throw new PolicyViolationException("Too few for " + request.topic());
      }
    }

    @Override
    public void validate(AlterConfigPolicy.RequestMetadata request) {
      throw new PolicyViolationException(
          "Not " + request.configs() + " on " + request.resource().name());
    }

    @Override
    public void configure(Map<String, ?> configs) {}

    @Override
    public void close() {}
  }

  @Test
  void policiesAreRun() throws Exception {
    String policy = NoSinglePartitions.class.getName();
    try (Broker broker =
            Broker.builder()
                .config("create.topic.policy.class.name", policy)
                .config("alter.config.policy.class.name", policy)
                .start();
        Admin admin = Clients.admin(broker)) {
      assertThatThrownBy(
              () -> admin.createTopics(List.of(new NewTopic("t", 1, (short) 1))).all().get())
          .hasRootCauseMessage("Too few for t");
      admin.createTopics(List.of(new NewTopic("t", 2, (short) 1))).all().get();
      var change =
          new AlterConfigOp(
              new org.apache.kafka.clients.admin.ConfigEntry("retention.ms", "5"),
              AlterConfigOp.OpType.SET);
      assertThatThrownBy(
              () ->
                  admin
                      .incrementalAlterConfigs(
                          Map.of(
                              new ConfigResource(ConfigResource.Type.TOPIC, "t"), List.of(change)))
                      .all()
                      .get())
          .hasRootCauseMessage("Not {retention.ms=5} on t");
    }
  }

  private static Stream<String> names(Support.Kind kind) {
    return Catalog.broker().keys().stream()
        .map(ConfigKey::name)
        .filter(name -> Support.of(name) == kind);
  }
}

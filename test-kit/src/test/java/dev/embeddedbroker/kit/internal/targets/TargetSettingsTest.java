package dev.embeddedbroker.kit.internal.targets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TargetSettingsTest {
  private static TargetSettings settings(
      Map<String, String> parameters, Map<String, String> environment) {
    return new TargetSettings(name -> Optional.ofNullable(parameters.get(name)), environment::get);
  }

  private static TargetSettings with(String name, Object value) {
    return settings(Map.of("embeddedbroker." + name, value.toString()), Map.of());
  }

  @Test
  void parameterGoesBeforeEnvironmentUnlessBlank() {
    Map<String, String> environment = Map.of("EMBEDDEDBROKER_TARGET", "testcontainers");

    assertThat(settings(Map.of(), Map.of()).target()).isEqualTo("embedded");
    assertThat(settings(Map.of("embeddedbroker.target", " "), environment).target())
        .isEqualTo("testcontainers");
    assertThat(settings(Map.of("embeddedbroker.target", "embedded "), environment).target())
        .isEqualTo("embedded");
  }

  @ParameterizedTest
  @ValueSource(strings = {"kafka.example:9092", "a:1, b:65535", "[::1]:9092"})
  void addressesAreAccepted(String target) {
    assertThat(with("target", target).bootstrapServers()).isEqualTo(target);
  }

  @ParameterizedTest
  @ValueSource(strings = {"testcontainer", "kafka:", "kafka:0", "kafka:70000", "a:1,", ":9092"})
  void anythingElseIsRefusedWithTheChoices(String target) {
    assertThatThrownBy(with("target", target)::bootstrapServers)
        .hasMessageContainingAll(target, "embedded, testcontainers or host:port");
  }

  @Test
  void misspeltStrictIsNotTakenForFalse() {
    assertThatThrownBy(with("strict", "yes")::strict).hasMessageContaining("true or false");
  }

  @ParameterizedTest
  @CsvSource({"UTF-8,true", "UTF-8,false", "UTF-16LE,true", "UTF-16BE,true", "ISO-8859-1,false"})
  void propertiesAreReadAsPeopleSaveThem(String charset, boolean marked, @TempDir Path folder)
      throws IOException {
    String text =
        (marked ? "\uFEFF" : "")
            + "security.protocol = SASL_SSL \r\n\r\n# login\r\nsasl.jaas.config=Module required \\\r\n  password=\"caf\u00e9\";";
    Path file =
        Files.writeString(folder.resolve("client.properties"), text, Charset.forName(charset));

    assertThat(with("client.properties", file).clientConfig())
        .isEqualTo(
            Map.of(
                "security.protocol",
                "SASL_SSL",
                "sasl.jaas.config",
                "Module required password=\"caf\u00e9\";"));
  }

  @Test
  void missingFileIsNamed(@TempDir Path folder) {
    Path file = folder.resolve("absent");

    assertThatThrownBy(
            settings(Map.of(), Map.of("EMBEDDEDBROKER_CLIENT_PROPERTIES", file.toString()))
                ::clientConfig)
        .hasMessageContainingAll(file.toString(), "does not exist");
  }
}

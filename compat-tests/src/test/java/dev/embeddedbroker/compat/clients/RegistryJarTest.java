package dev.embeddedbroker.compat.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The registry's libraries find their classes and resources after they were moved. */
@EmbeddedBroker(schemaRegistry = true)
class RegistryJarTest {
  @TempDir Path folder;
  private Broker broker;

  @ParameterizedTest
  @ValueSource(strings = {"draft-04", "draft-06", "draft-07", "draft/2019-09", "draft/2020-12"})
  void checksEachDialectOfJsonSchema(String dialect) throws IOException {
    String start = "{\"$schema\": \"https://json-schema.org/" + dialect + "/schema\", ";

    assertThat(register("a.json", start + "\"pattern\": \"^a\"}")).isOne();
    assertThatThrownBy(() -> register("b.json", start + "\"required\": 1}"))
        .hasMessageContaining("an array of names");
  }

  @Test
  void checksProtobuf() throws IOException {
    String start = "syntax = \"proto3\"; import \"google/protobuf/timestamp.proto\"; message A { ";

    assertThat(
            register(
                "a.proto",
                start + "google.protobuf.Timestamp at = 1; google.type.Money sum = 2; }"))
        .isOne();
    assertThatThrownBy(() -> register("b.proto", start + "Missing at = 1; }"))
        .hasMessageContaining("Missing");
  }

  @Test
  void checksAvro() throws IOException {
    assertThat(register("a.avsc", "\"string\"")).isOne();
    assertThatThrownBy(() -> register("b.avsc", "\"int\"")).hasMessageContaining("TYPE_MISMATCH");
  }

  private int register(String name, String text) throws IOException {
    return broker
        .schemaRegistry()
        .register("orders", Files.writeString(folder.resolve(name), text));
  }
}

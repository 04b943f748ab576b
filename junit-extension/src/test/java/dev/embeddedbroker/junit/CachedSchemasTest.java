package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.NewRecord;
import dev.embeddedbroker.kit.internal.shared.SchemaScopes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CachedSchemasTest {
  private static final String TEXT = "\"string\"";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "my-orders-value, false",
    "my-orders-value, true",
    "my-orders-shop.Order, false",
    "shop.Order, false"
  })
  void schemaThatAClientHadCachedMustFitItsSubject(String subject, boolean guidInHeader)
      throws IOException, NoSuchAlgorithmException {
    try (Broker broker = Broker.builder().schemaRegistry().start()) {
      Runnable endTest = SchemaScopes.begin(broker);
      register(broker, subject, TEXT);
      endTest.run();
      register(broker, subject, "\"int\"");
      SchemaScopes.checkCachedSchemas(broker);

      HexFormat hex = HexFormat.of();
      byte[] guid = MessageDigest.getInstance("MD5").digest(TEXT.getBytes(StandardCharsets.UTF_8));
      broker
          .topic("my-orders")
          .send(
              guidInHeader
                  ? NewRecord.of(null, new byte[] {0})
                      .withHeader("__value_schema_id", hex.parseHex("01" + hex.formatHex(guid)))
                  : NewRecord.of(null, new byte[] {0, 0, 0, 0, 1, 0}));

      assertThatThrownBy(() -> SchemaScopes.checkCachedSchemas(broker))
          .hasMessageContaining("would have refused");
    }
  }

  private void register(Broker broker, String subject, String schema) throws IOException {
    broker.schemaRegistry().register(subject, Files.writeString(folder.resolve("a.avsc"), schema));
  }
}

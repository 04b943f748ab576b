package dev.embeddedbroker.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.embeddedbroker.internal.shared.text.ConfigText;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTextTest {
  private static final String START = "# Réglages\r\nbroker.rack=é\r\n";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "ISO-8859-1", "UTF-16"})
  void fileInOneEncodingIsRead(String charset) throws IOException {
    assertThat(ConfigText.read(write(START, charset))).isEqualTo(Map.of("broker.rack", "é"));
  }

  @ParameterizedTest
  @CsvSource({"UTF-8, UTF-16LE", "UTF-8, UTF-16", "UTF-16, UTF-8", "ISO-8859-1, UTF-16BE"})
  void lineThatWasAppendedInAnotherEncodingIsNamed(String first, String second) throws IOException {
    Path file = write(START, first);
    Files.writeString(
        file, "num.partitions=3\r\n", Charset.forName(second), StandardOpenOption.APPEND);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> ConfigText.read(file))
        .withMessageStartingWith("Line 3 ")
        .withMessageContaining("mixes encodings");
  }

  private Path write(String text, String charset) throws IOException {
    return Files.writeString(folder.resolve("server.properties"), text, Charset.forName(charset));
  }
}

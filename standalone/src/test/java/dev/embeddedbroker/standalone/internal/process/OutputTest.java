package dev.embeddedbroker.standalone.internal.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

@DisabledOnOs(OS.WINDOWS)
class OutputTest {
  @Test
  void keepsTheLastLinesOfAFloodAndNotTheFlood() throws Exception {
    try (Output output = new Output()) {
      ProcessBuilder flood = output.of(new ProcessBuilder("seq", "1", "1000000"));
      File file = flood.redirectOutput().file();
      assertThat(flood.start().waitFor()).isZero();
      await().atMost(Duration.ofMinutes(1)).until(() -> file.length() <= 1 << 20);
      output.of(new ProcessBuilder("echo", "the end")).start().waitFor();

      assertThat(output.last(3)).matches("\\d+\n\\d+\n\\d*the end");
    }
  }
}

package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads fixtures that are large beside the heap of the JVM that it runs in. */
final class LargeFixtures {
  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final String KILOBYTE = "{\"value\":\"" + "x".repeat(1000) + "\"}\n";

  private LargeFixtures() {}

  public static void main(String[] arguments) throws IOException {
    Path file = Files.createTempFile("large", ".jsonl");
    try (Broker broker = Broker.builder().topic("t", 1).start()) {
      Topic topic = broker.topic("t");
      refuses(topic, write(file, "{\"value\":\"", "€", HEAP / 6, "\"}"), "Raise -Xmx");
      refuses(topic, write(file, "{\"value\":[", "\"\",", HEAP / 25, "1]}"), "max.message.bytes");
      refuses(
          topic,
          write(file, "{\"value\":1,\"headers\":{", "\"\":1,", HEAP / 25, "\"\":1}}"),
          "-Xmx");
      refuses(topic, write(file, "", "{\"value\":1}\n", HEAP / 16, ""), "Raise -Xmx");
      refuses(topic, write(file, "", KILOBYTE, HEAP / 4, ""), "embedded.max.stored.bytes");

      topic.load(write(file, "", KILOBYTE, HEAP / 5, ""));
      assertThat(topic.endOffsets().get(0)).isEqualTo(HEAP / 5 / KILOBYTE.length());
    } finally {
      Files.delete(file);
    }
  }

  private static void refuses(Topic topic, Path file, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> topic.load(file))
        .withMessageContaining(cause);
    assertThat(topic.endOffsets().get(0)).isZero();
  }

  private static Path write(Path file, String start, String repeated, long chars, String end)
      throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(start);
      for (long count = chars / repeated.length(); count > 0; count--) {
        out.write(repeated);
      }
      out.write(end);
    }
    return file;
  }
}

package dev.embeddedbroker.standalone.internal.process;

import dev.embeddedbroker.internal.text.Words;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;

/** What processes print, kept in a file so that they never block on a full pipe. */
public final class Output implements AutoCloseable {
  private static final int MOST_BYTES = 16_384;

  private final File file;

  public Output() {
    try {
      file = Files.createTempFile("embedded-broker-", ".log").toFile();
      file.deleteOnExit();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public ProcessBuilder of(ProcessBuilder builder) {
    return builder.redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.appendTo(file));
  }

  public String last(int count) {
    try (InputStream in = new FileInputStream(file)) {
      in.skipNBytes(Math.max(0, file.length() - MOST_BYTES));
      List<String> lines =
          new String(in.readNBytes(MOST_BYTES), StandardCharsets.UTF_8)
              .replaceAll("\\e\\[[\\d;]*m", "")
              .lines()
              .filter(line -> !line.isBlank())
              .map(Words::line)
              .toList();
      return String.join("\n", lines.subList(Math.max(0, lines.size() - count), lines.size()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    file.delete();
  }
}

package dev.embeddedbroker.standalone.internal.process;

import dev.embeddedbroker.internal.shared.text.Words;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * The end of what processes print. It goes to a file that is emptied as it fills: the JDK would
 * close a pipe when the shell exits, under the processes that the shell has started.
 */
public final class Output implements AutoCloseable {
  private static final int KEPT_BYTES = 16_384;
  private static final int MOST_BYTES = 1 << 20;
  private static final long TRIM_MILLIS = 20;

  private final File file;
  private final RandomAccessFile content;
  private final ScheduledExecutorService trimmer = Executors.newSingleThreadScheduledExecutor();
  private String beforeTheTrim = "";

  public Output() {
    try {
      file = Files.createTempFile("embedded-broker-", ".log").toFile();
      file.deleteOnExit();
      content = new RandomAccessFile(file, "rw");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    trimmer.scheduleWithFixedDelay(this::trim, TRIM_MILLIS, TRIM_MILLIS, TimeUnit.MILLISECONDS);
  }

  public ProcessBuilder of(ProcessBuilder builder) {
    return builder.redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.appendTo(file));
  }

  public synchronized String last(int count) {
    try {
      List<String> lines =
          (beforeTheTrim + end())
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
  public synchronized void close() {
    trimmer.shutdown();
    try {
      content.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      file.delete();
    }
  }

  private synchronized void trim() {
    try {
      if (!trimmer.isShutdown() && content.length() > MOST_BYTES) {
        beforeTheTrim = end();
        content.setLength(0);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String end() throws IOException {
    long length = content.length();
    byte[] bytes = new byte[(int) Math.min(KEPT_BYTES, length)];
    content.seek(length - bytes.length);
    content.readFully(bytes);
    return new String(bytes, StandardCharsets.UTF_8);
  }
}

package dev.embeddedbroker.internal.shared.handle;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;

/** Makes configs for Kafka Streams whose state lasts no longer than the broker's records. */
public final class StreamsConfigs {
  private static final String COMMIT_INTERVAL = "commit.interval.ms";

  /** Streams keeps output in its cache until it commits, by default every 30 s. */
  private static final int COMMIT_INTERVAL_MILLIS = 100;

  private final List<Path> folders = new CopyOnWriteArrayList<>();

  /** Each has a folder of its own, because two instances of an application cannot share one. */
  public Map<String, Object> make(
      Map<String, Object> clientConfig, String applicationId, boolean kafkaDefaults) {
    if (Objects.requireNonNull(applicationId, "The id of an application").isBlank()) {
      throw new IllegalArgumentException("The id of an application cannot be blank");
    }
    Map<String, Object> config = new HashMap<>(clientConfig);
    config.put("application.id", applicationId);
    if (!kafkaDefaults) {
      config.put(COMMIT_INTERVAL, COMMIT_INTERVAL_MILLIS);
    }
    try {
      Path folder = Files.createTempDirectory("embedded-broker-streams-");
      folders.add(folder);
      config.put("state.dir", folder.toString());
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot make a state directory for Kafka Streams", e);
    }
    return Map.copyOf(config);
  }

  /**
   * An application that is still running may write meanwhile. What it leaves is never used again.
   */
  public void deleteState() {
    for (Path folder : folders) {
      delete(folder.toFile());
    }
    folders.clear();
  }

  private static void delete(File file) {
    File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
    if (children != null) {
      Arrays.stream(children).forEach(StreamsConfigs::delete);
    }
    file.delete();
  }
}

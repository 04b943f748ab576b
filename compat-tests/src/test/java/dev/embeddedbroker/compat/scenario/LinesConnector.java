package dev.embeddedbroker.compat.scenario;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;

/** Copies the lines of a file to a topic, from the position that Connect has stored. */
public final class LinesConnector extends SourceConnector {
  private Map<String, String> config;

  @Override
  public String version() {
    return "1";
  }

  @Override
  public ConfigDef config() {
    return new ConfigDef()
        .define("file", ConfigDef.Type.STRING, ConfigDef.Importance.HIGH, "The file to read")
        .define("topic", ConfigDef.Type.STRING, ConfigDef.Importance.HIGH, "The topic to write");
  }

  @Override
  public void start(Map<String, String> settings) {
    config = settings;
  }

  @Override
  public Class<? extends Task> taskClass() {
    return Reader.class;
  }

  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    return List.of(config);
  }

  @Override
  public void stop() {}

  /** The connector's one task. */
  public static final class Reader extends SourceTask {
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Queue<SourceRecord> unread = new ArrayDeque<>();

    @Override
    public String version() {
      return "1";
    }

    @Override
    public void start(Map<String, String> config) {
      Map<String, String> source = Map.of("file", config.get("file"));
      Map<String, Object> stored = context.offsetStorageReader().offset(source);
      try {
        List<String> lines = Files.readAllLines(Path.of(config.get("file")));
        int from = stored == null ? 0 : ((Number) stored.get("next")).intValue();
        for (int line = from; line < lines.size(); line++) {
          unread.add(
              new SourceRecord(
                  source,
                  Map.of("next", line + 1),
                  config.get("topic"),
                  Schema.STRING_SCHEMA,
                  lines.get(line)));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public List<SourceRecord> poll() throws InterruptedException {
      if (unread.isEmpty() && !stopped.await(20, TimeUnit.MILLISECONDS)) {
        return List.of();
      }
      return Stream.ofNullable(unread.poll()).toList();
    }

    @Override
    public void stop() {
      stopped.countDown();
    }
  }
}

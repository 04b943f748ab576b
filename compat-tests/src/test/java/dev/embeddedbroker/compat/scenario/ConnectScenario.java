package dev.embeddedbroker.compat.scenario;

import static dev.embeddedbroker.compat.scenario.Scene.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.connect.cli.ConnectDistributed;
import org.apache.kafka.connect.runtime.Connect;
import org.apache.kafka.connect.storage.StringConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@EmbeddedBroker
class ConnectScenario {
  private static final List<String> STORES = List.of("config", "offset", "status");

  @Test
  void aDistributedWorkerResumesFromItsStoredOffsets(Broker broker, @TempDir Path directory)
      throws Exception {
    try (Scene scene = new Scene(broker)) {
      Topic lines = broker.topic(scene.topic("lines", 1));
      Path file = Files.write(directory.resolve("lines.txt"), List.of("one", "two", "three"));

      try (Worker worker = new Worker(scene)) {
        scene.closing(
            () -> get(scene.admin().deleteTopics(STORES.stream().map(scene::name).toList()).all()));
        worker.create(
            Map.of(
                "connector.class",
                LinesConnector.class.getName(),
                "file",
                file.toString().replace('\\', '/'),
                "topic",
                lines.name()));
        lines.awaitRecords(3, Scene.PATIENCE);
      }
      Files.write(file, List.of("four", "five"), StandardOpenOption.APPEND);

      try (Worker restarted = new Worker(scene)) {
        assertThat(lines.awaitRecords(5, Scene.PATIENCE))
            .extracting(StoredRecord::valueAsString)
            .containsExactly("one", "two", "three", "four", "five");
        Scene.waitUntil(() -> restarted.read("offsets").contains("\"next\":5"));
        assertThat(restarted.read("status")).contains("RUNNING").doesNotContain("FAILED");
      }
    }
  }

  /** A worker in this JVM. It writes records and source offsets in one transaction (KIP-618). */
  private static final class Worker implements AutoCloseable {
    private final HttpClient http =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Connect<?> connect;

    Worker(Scene scene) {
      Map<String, String> config = new HashMap<>();
      scene
          .config(
              "group.id",
              scene.name("connect"),
              "listeners",
              "http://127.0.0.1:0",
              "plugin.discovery",
              "service_load",
              "key.converter",
              StringConverter.class.getName(),
              "value.converter",
              StringConverter.class.getName(),
              "exactly.once.source.support",
              "enabled",
              "scheduled.rebalance.max.delay.ms",
              0,
              "heartbeat.interval.ms",
              100,
              "retry.backoff.ms",
              10,
              "producer.retry.backoff.ms",
              10,
              "offset.storage.partitions",
              2,
              "status.storage.partitions",
              2,
              "fetch.max.wait.ms",
              20,
              "consumer.fetch.max.wait.ms",
              20)
          .forEach((name, value) -> config.put(name, value.toString()));
      for (String store : STORES) {
        config.put(store + ".storage.topic", scene.name(store));
        config.put(store + ".storage.replication.factor", "1");
      }
      // Connect leaves its own class loader on the thread that starts it.
      ClassLoader loader = Thread.currentThread().getContextClassLoader();
      try {
        connect = new ConnectDistributed().startConnect(config);
      } finally {
        Thread.currentThread().setContextClassLoader(loader);
      }
    }

    void create(Map<String, String> connector) {
      Scene.waitUntil(() -> connect.herder().isReady());
      String json =
          connector.entrySet().stream()
              .map(entry -> "\"%s\":\"%s\"".formatted(entry.getKey(), entry.getValue()))
              .collect(Collectors.joining(",", "{", "}"));
      var response =
          send(
              request("config")
                  .header("Content-Type", "application/json")
                  .PUT(HttpRequest.BodyPublishers.ofString(json)));
      assertThat(response.statusCode()).as(response.body()).isEqualTo(201);
    }

    String read(String resource) {
      return send(request(resource)).body();
    }

    @Override
    public void close() {
      connect.stop();
      connect.awaitStop();
    }

    private HttpRequest.Builder request(String resource) {
      int port = connect.rest().serverUrl().getPort();
      return HttpRequest.newBuilder(
          URI.create("http://127.0.0.1:" + port + "/connectors/lines/" + resource));
    }

    private HttpResponse<String> send(HttpRequest.Builder request) {
      return get(http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()));
    }
  }
}

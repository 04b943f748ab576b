package dev.embeddedbroker.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The command {@code run} of the built jar, and its logging. */
@EnabledOnOs(OS.LINUX)
class RunIT {
  @TempDir Path folder;

  @Test
  void givesTheAddressesAndLeavesNoProcessBehind() throws Exception {
    try (Program run =
        run(
            "(tail -f /dev/null & echo $!); echo $KAFKA_BOOTSTRAP_SERVERS $EMBEDDEDBROKER_CONTROL_URL $SCHEMA_REGISTRY_URL",
            "--schema-registry-port=0")) {
      assertThat(run.awaitExit()).isZero();
      assertThat(run.out().get(1)).matches("[\\w.]+:\\d+( http://127.0.0.1:\\d+){2}");
      assertThat(
              ProcessHandle.of(Long.parseLong(run.out().get(0)))
                  .flatMap(orphan -> orphan.info().command()))
          .isEmpty();
      assertThat(run.err()).isEmpty();
    }
  }

  @Test
  void failureKeepsItsStatusAndGetsTheReport() throws Exception {
    Path fixture = Files.writeString(folder.resolve("orders.jsonl"), "{\"value\":\"tea\"}");
    try (Program run = run("exit 7", "--fixture=orders=" + fixture)) {
      assertThat(run.awaitExit()).isEqualTo(7);
      assertThat(String.join("\n", run.err()))
          .contains("orders (auto-created): 1 record", "Timeline: " + folder.toUri());
    }
  }

  @Test
  void passesASignalOn() throws Exception {
    try (Program run = run("trap 'exit 42' TERM; echo ready; tail -f /dev/null & wait")) {
      run.awaitLine("ready");
      run.stop();
      assertThat(run.awaitExit()).isEqualTo(42);
    }
  }

  @Test
  void secondSignalKillsACommandThatIgnoresThem() throws Exception {
    try (Program run = run("trap '' TERM; echo ready; tail -f /dev/null")) {
      run.awaitLine("ready");
      await().atMost(Duration.ofMinutes(1)).until(run::endsWhenAsked);
      assertThat(run.awaitExit()).isEqualTo(137);
      assertThat(run.err())
          .containsExactly("embedded-broker: Killing the command at a second signal");
    }
  }

  @Test
  void failureGetsTheReportsOfTheTestsOwnBrokers() throws Exception {
    Path end = folder.resolve("end");
    try (Program run =
        run(
            "mkfifo '"
                + end
                + "'; echo url $EMBEDDEDBROKER_CONTROL_URL; cat '"
                + end
                + "'; exit 1")) {
      String brokers = run.awaitLine("url ") + "/brokers";
      List<String> verdicts = List.of("?failed=true", "?failed=false", "");
      for (int id = 1; id <= verdicts.size(); id++) {
        call("POST", brokers, "{\"name\":\"test/" + id + "\",\"topics\":[\"topic" + id + "\"]}");
        call("DELETE", brokers + "/" + id + verdicts.get(id - 1), "");
      }
      Files.writeString(end, "");

      assertThat(run.awaitExit()).isOne();
      assertThat(run.err())
          .filteredOn(line -> line.contains("Embedded broker at"))
          .map(line -> line.split(":")[0])
          .containsExactly("Broker 1, \"test/1\"", "Broker 3, \"test/3\"");
      assertThat(folder)
          .isDirectoryContaining("glob:**/Run.test_1-*.html")
          .isDirectoryNotContaining("glob:**/Run.test_2-*");
    }
  }

  @Test
  void verboseLogsGroupsAndRequestsButNoSecret() throws Exception {
    String module = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
    try (Program broker =
        Program.standalone(
            "-vv",
            "--config=listeners=SASL_PLAINTEXT://127.0.0.1:0",
            "--config=sasl.enabled.mechanisms=PLAIN",
            "--config=listener.name.sasl_plaintext.plain.sasl.jaas.config="
                + module
                + "user_ann=\"sesame\";",
            "--topic=orders")) {
      Map<String, Object> config =
          Map.of(
              "bootstrap.servers",
              broker.awaitAddress(),
              "security.protocol",
              "SASL_PLAINTEXT",
              "sasl.mechanism",
              "PLAIN",
              "sasl.jaas.config",
              module + "username=\"ann\" password=\"sesame\";",
              "group.id",
              "billing");
      try (var consumer =
          new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
        consumer.subscribe(List.of("orders"));
        await()
            .pollInSameThread()
            .until(
                () ->
                    consumer.poll(Duration.ofMillis(100)).isEmpty()
                        && !consumer.assignment().isEmpty());
      }
      assertThat(broker.stop())
          .anyMatch(line -> line.matches("DEBUG .*Group \"billing\" is Stable.*"))
          .anyMatch(line -> line.matches("DEBUG .*MEMBER_ID_REQUIRED.*"))
          .anyMatch(line -> line.matches("TRACE .*SASL_AUTHENTICATE.*"))
          .noneMatch(line -> line.contains("sesame"));
    }
  }

  private static void call(String method, String url, String body) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url))
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    HttpResponse<String> answer =
        HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
  }

  private Program run(String script, String... flags) throws IOException {
    return Program.standalone(
        Stream.of(
                Stream.of("run", "--reports=" + folder),
                Stream.of(flags),
                Stream.of("--", "sh", "-c", script))
            .flatMap(words -> words)
            .toArray(String[]::new));
  }
}

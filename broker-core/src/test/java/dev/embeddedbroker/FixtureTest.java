package dev.embeddedbroker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Users keep files like these, so what they give may never change. */
class FixtureTest {
  private static final String FIRST_FORMAT =
      """
      {"key":"a","value":"thé"}
      {"key":42,"value":{"item": "a \\" tea", "n": [1.50]},"headers":{"source":"shop"},"timestamp":"2026-01-31T10:30:00+01:00"}
      {"keyBase64":"/w==","value":null,"headers":[{"name":"h","valueBase64":"AP8="},{"name":"h","value":null}],"partition":0,"timestamp":5}
      """;

  @TempDir Path folder;
  private final Broker broker = Broker.builder().topic("orders", 1).start();
  private final Topic orders = broker.topic("orders");

  @AfterEach
  void close() {
    broker.close();
  }

  static Stream<byte[]> waysToSave() {
    return Stream.of(
        FIRST_FORMAT.getBytes(UTF_8),
        ("\uFEFF\r\n" + FIRST_FORMAT.replace("\n", " \r\n\r\n")).getBytes(UTF_8),
        FIRST_FORMAT.getBytes(StandardCharsets.UTF_16),
        FIRST_FORMAT.replace(", ", ",\r\n\t").getBytes(UTF_8),
        FIRST_FORMAT.replace("T10:30:00+01:00", " 10:30:00+0100").getBytes(UTF_8),
        ("[" + FIRST_FORMAT.strip().replace("\n", ",\n") + "]").getBytes(UTF_8));
  }

  @ParameterizedTest
  @MethodSource("waysToSave")
  void readsEachField(byte[] file) throws IOException {
    orders.load(write(file));
    List<StoredRecord> records = orders.records();
    assertThat(records)
        .extracting(StoredRecord::valueAsString)
        .containsExactly("thé", "{\"item\":\"a \\\" tea\",\"n\":[1.50]}", null);
    assertThat(records.get(1).keyAsString()).isEqualTo("42");
    assertThat(records.get(1).timestamp())
        .isEqualTo(Instant.parse("2026-01-31T09:30:00Z").toEpochMilli());
    assertThat(records.get(1).headers()).hasToString("[source=shop]");
    assertThat(records.get(2).key()).containsExactly(-1);
    assertThat(records.get(2).headers())
        .extracting(StoredRecord.Header::value)
        .containsExactly(new byte[] {0, -1}, null);
  }

  @Test
  void savedTopicLoadsAsItWas() throws IOException {
    orders.load(write(FIRST_FORMAT.getBytes(UTF_8)));
    orders.send(NewRecord.of(new byte[0], "\uFEFF\n\"😀".getBytes(UTF_8)));
    Path saved = folder.resolve("new/orders.jsonl");
    orders.save(saved);
    assertThat(Files.readAllLines(saved).get(2)).isEqualTo(FIRST_FORMAT.lines().toList().get(2));
    try (Broker other = Broker.builder().fixture("orders", saved).start()) {
      assertThat(other.topic("orders").records()).isEqualTo(orders.records());
      other.topic("orders").send("later", "x");
      other.reset();
      assertThat(other.topic("orders").records()).hasSize(4);
    }
  }

  @Test
  void loadedRecordAgesFromItsLoadingAndKeepsItsTimestamp() throws IOException {
    orders.load(write("{\"value\": \"tea\", \"timestamp\": 1000}".getBytes(UTF_8)));
    broker.clock().advance(Duration.ofDays(6));
    assertThat(orders.records()).extracting(StoredRecord::timestamp).containsExactly(1000L);
    broker.clock().advance(Duration.ofDays(2));
    assertThatThrownBy(() -> orders.awaitRecords(1, Duration.ZERO))
        .hasMessageContaining("have expired")
        .hasMessageNotContaining("bootstrap.servers");
  }

  @Test
  void savedTimestampLoadsThoughItLooksLikeSeconds() {
    orders.send(NewRecord.of("a", "tea\n").withHeader("h", "1").withTimestamp(1_798_622_000L));
    orders.send(NewRecord.of(new byte[] {-1}, null).withTimestamp(1_798_622_001L));
    orders.save(folder.resolve("saved"));

    broker.topic("copy").load(folder.resolve("saved"));

    assertThat(broker.topic("copy").records())
        .extracting(StoredRecord::timestamp)
        .containsExactly(1_798_622_000L, 1_798_622_001L);
  }

  @Test
  void readsWhatRpkPrints() throws IOException {
    String dump =
        """
        {
          "topic": "shop",
          "value": "tea",
          "headers": [ { "key": "source", "value": "web" } ],
          "timestamp": 1798622000,
          "partition": 0,
          "offset": 7
        }
        {"topic":"shop","key":"42","timestamp":8,"partition":0,"offset":8}
        """;

    orders.load(write(dump.getBytes(UTF_8)));

    assertThat(orders.records())
        .extracting(
            StoredRecord::keyAsString,
            StoredRecord::valueAsString,
            StoredRecord::timestamp,
            record -> record.headers().toString())
        .containsExactly(
            tuple(null, "tea", 1_798_622_000L, "[source=web]"), tuple("42", null, 8L, "[]"));
  }

  @Test
  void valuesStayWholeWhereverTheFileIsCutIntoBuffers() throws IOException {
    List<String> values = IntStream.range(0, 3000).mapToObj(n -> "{\"é😀\":[" + n + "]}").toList();
    String file =
        values.stream().map(value -> "{\"value\":" + value + "}\n").collect(Collectors.joining());

    orders.load(write(file.getBytes(UTF_8)));

    assertThat(orders.records()).extracting(StoredRecord::valueAsString).isEqualTo(values);
  }

  @Test
  void largeFixtureIsLoadedOrRefusedBeforeTheHeapIsFull() {
    ChildJvm.run(LargeFixtures.class, "-Xmx48m", "-XX:+ExitOnOutOfMemoryError");
  }

  @Test
  void readsWhatKcatPrints() throws IOException {
    broker
        .topic("new")
        .load(
            write(
                """
        {"topic":"t","partition":2,"offset":9,"tstype":"create","ts":7,"broker":1,"headers":["a","1","a",null],"key":null,"payload":"\\u0000ÿÃ©"}
        """
                    .getBytes(StandardCharsets.ISO_8859_1)));
    StoredRecord record = broker.topic("new").records().get(0);
    assertThat(record.value()).containsExactly(0, 0xff, 0xc3, 0xa9);
    assertThat(List.of(record.partition(), record.timestamp(), record.headers().toString()))
        .containsExactly(2, 7L, "[a=1, a=null]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {"value":"x"                          | it is not JSON
      tea                                   | it is not JSON
      "tea"                                 | must be a JSON object
      {"key":"a"}                           | it has no "value"
      {"vaule":"x"}                         | "vaule" is not one of
      {"value":"x","value":"y"}             | twice
      {"value":"x","valueBase64":"AA=="}    | both
      {"valueBase64":"a!"}                  | not Base64
      {"value":"thé"}                       | not UTF-8
      {"value":"x","partition":1}           | there is no partition 1
      {"value":"x","timestamp":"01/02/2026"}| with its zone
      {"value":"x","timestamp":99999999999999} | 1 h in the future. To store it, raise the topic's message.timestamp.after.max.ms
      {"value":"x","timestamp":1798622000}  | looks like seconds, but timestamps are in milliseconds. Write 1798622000000
      {"key": "a", "value": "x", "partition": 0, "timestamp": 1798622000} | looks like seconds
      % Reached end of topic orders [0]     | a message of kcat's
      42\t{"item":"tea"}                    | kafka-console-consumer
      null-key\t{"item":"tea"}              | kafka-console-consumer
      {"topic":"t","value":"x"}             | "topic" is not one of
      {"topic":"t","offset":0,"value_size":3} | without --meta-only
      {"topic":"t","offset":0,"value":"\\ufffd"} | its bytes are gone
      {"value":"x","headers":[{"name":"a","key":"b"}]} | "headers" must be like
      {"value":"x","headers":["a"]}         | "headers" must be like
      """)
  void badLineIsNamedAndNothingIsStored(String line, String cause) throws IOException {
    Path file =
        write(
            ("{\"value\":\"good\"}\n\n" + line + "\n{\"value\":\"good\"}\n")
                .getBytes(StandardCharsets.ISO_8859_1));
    assertThatThrownBy(() -> orders.load(file))
        .hasMessageContaining("orders.jsonl, line 3: ")
        .hasMessageContaining(cause);
    assertThat(orders.records()).isEmpty();
  }

  @Test
  void refusesAFileThatIsMissingTooLargeOrTooDeep() throws IOException {
    assertThatThrownBy(() -> orders.load(folder.resolve("none")))
        .hasMessageEndingWith("no such file");
    assertThatThrownBy(
            () -> orders.load(write(("{\"value\":" + "[".repeat(100_000)).getBytes(UTF_8))))
        .hasMessageEndingWith("nesting depth (201) exceeds the maximum allowed (200)");
    try (RandomAccessFile sparse = new RandomAccessFile(folder.resolve("large").toFile(), "rw")) {
      sparse.setLength(101 << 20);
    }
    assertThatThrownBy(() -> orders.load(folder.resolve("large")))
        .hasMessageEndingWith("at most 100 MB");
  }

  @Test
  void missingRegistryModuleIsNamed() {
    assertThatThrownBy(() -> Broker.builder().schemaRegistry().start())
        .hasMessageContaining("dev.embeddedbroker:schema-registry:");
    assertThatThrownBy(broker::schemaRegistry).hasMessageContaining("schemaRegistry = true");
  }

  private Path write(byte[] bytes) throws IOException {
    return Files.write(folder.resolve("orders.jsonl"), bytes);
  }
}

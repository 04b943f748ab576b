package dev.embeddedbroker.compat.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.NewRecord;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.kit.TypedRecord;
import dev.embeddedbroker.kit.TypedTopic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sending, fixtures and typed topics mean the same on every target. */
@EmbeddedBroker(topics = "payloads:5")
class PayloadScenario {
  /** Like Spring's and Apicurio's, it keeps part of what it needs in a header. */
  private static final class InRadix implements Serializer<Integer>, Deserializer<Integer> {
    @Override
    public byte[] serialize(String topic, Integer number) {
      throw new UnsupportedOperationException();
    }

    @Override
    public byte[] serialize(String topic, Headers headers, Integer number) {
      headers.add("radix", new byte[] {'2'});
      return number == null ? null : Integer.toString(number, 2).getBytes(UTF_8);
    }

    @Override
    public Integer deserialize(String topic, byte[] bytes) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Integer deserialize(String topic, Headers headers, byte[] bytes) {
      return Integer.parseInt(
          new String(bytes, UTF_8), headers.lastHeader("radix").value()[0] - '0');
    }

    @Override
    public void configure(Map<String, ?> config, boolean isKey) {}

    @Override
    public void close() {}
  }

  @Test
  void keysGoWhereKafkasProducerSendsThem(Broker broker, Producer<String, String> producer)
      throws Exception {
    for (String key : List.of("a", "42", "", "thé", "order-7")) {
      assertThat(broker.topic("payloads").send(key, "x").partition())
          .isEqualTo(producer.send(new ProducerRecord<>("payloads", key, "x")).get().partition());
    }
  }

  @Test
  void sentRecordIsStoredWhole(Broker broker) {
    long time = System.currentTimeMillis() - 1000;
    StoredRecord sent =
        broker
            .topic("payloads")
            .send(
                NewRecord.tombstone("a")
                    .withHeader("by", "test")
                    .withPartition(4)
                    .withTimestamp(time));
    assertThat(sent).hasToString("payloads-4@0 a=null [by=test]");
    assertThat(sent.timestamp()).isEqualTo(time);
    assertThat(broker.topic("payloads").awaitRecords(1)).containsExactly(sent);
  }

  @Test
  void fixtureLoadsWholeOrNotAtAll(Broker broker, @TempDir Path folder) throws Exception {
    Topic topic = broker.topic("payloads");
    Path file =
        Files.writeString(
            folder.resolve("a.jsonl"),
            "{\"value\":\"a\"}\n{\"value\":\"" + "x".repeat(1_100_000) + "\"}");
    assertThatThrownBy(() -> topic.load(file))
        .hasMessageContaining("line 2: the record is larger than max.message.bytes");
    topic.load(Files.writeString(file, "{\"value\":\"b\"}\n{\"value\":\"c\"}"));
    assertThat(topic.awaitRecords(2))
        .extracting(StoredRecord::valueAsString)
        .containsExactly("b", "c");
  }

  @Test
  void typedViewGivesSerdesTheHeaders(Broker broker) {
    var numbers =
        TypedTopic.of(
            broker.topic("payloads"),
            Serdes.String(),
            Serdes.serdeFrom(new InRadix(), new InRadix()));
    numbers.send(numbers.record("a", 5).withPartition(1));
    numbers.send(numbers.record("a", null).withPartition(1));
    assertThat(numbers.awaitValue(number -> number > 4)).isEqualTo(5);
    assertThat(numbers.awaitRecords(2)).extracting(TypedRecord::value).containsExactly(5, null);
    assertThatThrownBy(() -> numbers.awaitValue(number -> number > 5, Duration.ZERO))
        .hasMessageContaining("a=101 [radix=2]")
        .hasMessageContaining("a=5 [radix=2]");

    broker.topic("payloads").send(NewRecord.of("a", "tea").withPartition(1));
    assertThatThrownBy(() -> numbers.awaitValue(number -> number > 5))
        .hasMessageStartingWith("Cannot decode the value at offset 2 of partition 1");
  }
}

package dev.embeddedbroker.compat.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

@ResourceLock(providers = AloneOnRealKafka.class)
@EmbeddedBroker
class ObservationScenario {
  @Test
  void waitDecodesEachRecordOnceOnTheCallersThread(Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      String name = scene.topic("orders", 1);
      var producer = scene.producer();
      Scene.get(producer.send(new ProducerRecord<>(name, "gone", null)));
      Scene.get(producer.send(new ProducerRecord<>(name, "milk")));
      List<String> decoded = new ArrayList<>();
      Thread caller = Thread.currentThread();

      String found =
          broker
              .topic(name)
              .awaitValue(
                  (topic, bytes) -> {
                    assertThat(Thread.currentThread()).isSameAs(caller);
                    decoded.add(new String(bytes, StandardCharsets.UTF_8));
                    if (decoded.size() == 1) {
                      producer.send(new ProducerRecord<>(name, "tea"));
                    }
                    return decoded.get(decoded.size() - 1);
                  },
                  "tea"::equals,
                  Scene.PATIENCE);

      assertThat(found).isEqualTo("tea");
      assertThat(decoded).containsExactly("milk", "tea");
      var first =
          broker
              .topic(name)
              .awaitValue(new StringDeserializer()::deserialize, value -> value.startsWith("m"));
      assertThat(first).isEqualTo("milk");
      assertThatThrownBy(
              () ->
                  broker
                      .topic(name)
                      .awaitRecords(
                          2, record -> "tea".equals(record.valueAsString()), Duration.ZERO))
          .isInstanceOf(AssertionError.class)
          .hasMessageContainingAll("1 matched and 2 did not", "milk");
    }
  }

  @Test
  void uncommittedRecordsShowOnlyInTheirOwnView(Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      Topic topic = broker.topic(scene.topic("orders", 1));
      var producer = scene.producer("transactional.id", scene.name("tx"));
      producer.initTransactions();
      producer.beginTransaction();
      Scene.get(producer.send(new ProducerRecord<>(topic.name(), "aborted")));
      producer.abortTransaction();
      producer.beginTransaction();
      Scene.get(producer.send(new ProducerRecord<>(topic.name(), "open")));

      assertThat(topic.records()).isEmpty();
      assertThat(topic.includingUncommitted().awaitRecords(2, Scene.PATIENCE))
          .extracting(StoredRecord::valueAsString)
          .containsExactly("aborted", "open");

      var commit = CompletableFuture.runAsync(producer::commitTransaction);
      assertThat(topic.awaitRecord(record -> true, Scene.PATIENCE).valueAsString())
          .isEqualTo("open");
      Scene.get(commit);
    }
  }

  @Test
  void recordThatLingeredBreaksThePromiseOfAnEmptyTopic(Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      Topic topic = broker.topic(scene.topic("orders", 1));
      // On a shared Kafka the assertion also waits for other scenarios' groups, for up to 3
      // minutes.
      var producer = scene.producer("linger.ms", 3_600_000);
      producer.send(new ProducerRecord<>(topic.name(), "late"));
      topic.assertStaysEmpty();
      producer.flush();

      assertThatThrownBy(broker::verify)
          .isInstanceOf(AssertionError.class)
          .hasMessageContainingAll("by the end of the test", "late");
      assertThatThrownBy(topic::assertStaysEmpty).isInstanceOf(AssertionError.class);
      topic.assertNeverReceives(record -> "other".equals(record.valueAsString()));
      broker.verify();
    }
  }
}

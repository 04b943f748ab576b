package dev.embeddedbroker.compat.scenario;

import static dev.embeddedbroker.compat.scenario.Scene.get;
import static dev.embeddedbroker.compat.scenario.Scene.poll;
import static dev.embeddedbroker.compat.scenario.Scene.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Consume, transform and produce in a transaction, with a crash in the middle. */
@EmbeddedBroker
class ExactlyOnceScenario {
  private Scene scene;
  private String input;
  private String output;
  private String group;

  @BeforeEach
  void setUp(Broker broker) {
    scene = new Scene(broker);
    input = scene.topic("words", 1);
    output = scene.topic("shouts", 1);
    group = scene.name("shouter");
    scene.send(input, 0, "a", "b", "c", "d", "e", "f");
  }

  @AfterEach
  void tearDown() throws Exception {
    scene.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void aRestartAfterACrashRepeatsAndLosesNothing(String protocol, Broker broker) {
    Shouter crashing = new Shouter(protocol, "one");
    crashing.processTwo();
    crashing.producer.commitTransaction();
    crashing.processTwo();
    crashing.producer.close(Duration.ZERO);
    crashing.consumer.close();

    Shouter restarted = new Shouter(protocol, "one");
    for (int round = 0; round < 2; round++) {
      restarted.processTwo();
      restarted.producer.commitTransaction();
    }

    assertThat(read("read_uncommitted", 8)).containsExactly("A", "B", "C", "D", "C", "D", "E", "F");
    assertThat(read("read_committed", 6)).containsExactly("A", "B", "C", "D", "E", "F");
    broker.group(group).awaitCaughtUp(Scene.PATIENCE);
    assertThat(broker.group(group).committedOffsets())
        .containsExactly(Map.entry(new PartitionId(input, 0), 6L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void aNewOwnerWaitsForTheOffsetsOfAnOpenTransaction(String protocol) {
    Shouter leaving = new Shouter(protocol, "one");
    leaving.processTwo();
    leaving.consumer.close();

    Shouter next = new Shouter(protocol, "two");
    Scene.waitUntil(
        () -> {
          assertThat(next.consumer.poll(Duration.ofMillis(20))).isEmpty();
          return !next.consumer.assignment().isEmpty();
        });
    assertThatThrownBy(
            () -> next.consumer.position(new TopicPartition(input, 0), Duration.ofMillis(200)))
        .isInstanceOf(org.apache.kafka.common.errors.TimeoutException.class);
    leaving.producer.commitTransaction();

    assertThat(values(poll(next.consumer, 2))).startsWith("c", "d");
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void aMemberThatHasLostItsPartitionsCannotCommit(String protocol) {
    Shouter zombie = new Shouter(protocol, "one");
    poll(zombie.consumer, 2);
    ConsumerGroupMetadata outdated = zombie.consumer.groupMetadata();
    zombie.consumer.close();
    poll(new Shouter(protocol, "two").consumer, 2);

    zombie.producer.beginTransaction();

    assertThatThrownBy(
            () ->
                zombie.producer.sendOffsetsToTransaction(
                    Map.of(new TopicPartition(input, 0), new OffsetAndMetadata(2)), outdated))
        .isInstanceOf(CommitFailedException.class);
    zombie.producer.abortTransaction();
  }

  private List<String> read(String isolation, int count) {
    var consumer = scene.consumer("isolation.level", isolation);
    consumer.assign(List.of(new TopicPartition(output, 0)));
    return values(poll(consumer, count));
  }

  private final class Shouter {
    final KafkaProducer<String, String> producer;
    final KafkaConsumer<String, String> consumer;

    Shouter(String protocol, String instance) {
      producer = scene.producer("transactional.id", scene.name(instance), "retry.backoff.ms", 10);
      producer.initTransactions();
      consumer =
          scene.consumer(
              "group.id",
              group,
              "group.protocol",
              protocol,
              "isolation.level",
              "read_committed",
              "max.poll.records",
              1,
              "retry.backoff.ms",
              10);
      consumer.subscribe(List.of(input));
    }

    /** Leaves the transaction open, with its records and offsets at the broker. */
    void processTwo() {
      var records = poll(consumer, 2);
      producer.beginTransaction();
      for (var record : records) {
        get(producer.send(new ProducerRecord<>(output, record.value().toUpperCase(Locale.ROOT))));
      }
      producer.sendOffsetsToTransaction(
          Map.of(new TopicPartition(input, 0), new OffsetAndMetadata(records.get(1).offset() + 1)),
          consumer.groupMetadata());
    }
  }
}

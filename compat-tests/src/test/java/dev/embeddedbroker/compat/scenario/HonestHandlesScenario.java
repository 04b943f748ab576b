package dev.embeddedbroker.compat.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.InjectClient;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Waits and assertions keep their word on every target. */
@ResourceLock(providers = AloneOnRealKafka.class)
@EmbeddedBroker(topics = {"honest-in:2", "honest-out"})
class HonestHandlesScenario {
  private static final String IN = "honest-in";
  private static final String OUT = "honest-out";

  private final String groupId = "honest-" + UUID.randomUUID();
  private Broker broker;

  @Test
  void latestListenerGetsItsRecordAndAwaitIdleItsResult(Producer<String, String> producer)
      throws Exception {
    try (var listener = slowListener(producer)) {
      broker.group(groupId).awaitStable(1);
      producer.send(new ProducerRecord<>(IN, "tea"));
      broker.awaitIdle();
      assertThat(broker.topic(OUT).records()).hasSize(1);
    }
  }

  @Test
  void assertionWaitsForTheListener(Producer<String, String> producer) throws Exception {
    try (var listener = slowListener(producer)) {
      broker.group(groupId).awaitStable(1);
      producer.send(new ProducerRecord<>(IN, "poison"));
      assertThatThrownBy(broker.topic(OUT)::assertStaysEmpty).hasMessageContaining("poison");
    }
  }

  @Test
  void closedConsumerLagsWhereItNeverCommitted(Producer<String, String> producer) throws Exception {
    try (var consumer = consumer()) {
      consumer.subscribe(List.of(IN));
      await()
          .pollInSameThread()
          .until(
              () ->
                  consumer.poll(Duration.ofMillis(50)).isEmpty()
                      && !consumer.assignment().isEmpty());
      consumer.commitSync(Map.of(new TopicPartition(IN, 0), new OffsetAndMetadata(0)));
    }
    producer.send(new ProducerRecord<>(IN, 1, null, "tea")).get();
    assertThat(broker.group(groupId).lag()).isOne();
  }

  @Test
  void recordBehindAnOpenTransactionFailsTheTest(
      Producer<String, String> plain,
      @InjectClient(config = "transactional.id=honest") Producer<String, String> shop)
      throws Exception {
    broker.topic(OUT).assertNeverReceives(record -> record.valueAsString().equals("poison"));
    shop.initTransactions();
    shop.beginTransaction();
    shop.send(new ProducerRecord<>(OUT, "undecided")).get();
    plain.send(new ProducerRecord<>(OUT, "poison")).get();
    assertThatThrownBy(broker::verify).hasMessageContaining("poison");
    shop.abortTransaction();
  }

  @Test
  void deletedRecordDoesNotLetTheAssertionPass(Producer<String, String> producer, Admin admin)
      throws Exception {
    producer.send(new ProducerRecord<>(OUT, "poison")).get();
    admin
        .deleteRecords(Map.of(new TopicPartition(OUT, 0), RecordsToDelete.beforeOffset(1)))
        .all()
        .get();
    assertThatThrownBy(broker.topic(OUT)::assertStaysEmpty)
        .hasMessageContaining("that it should not have");
  }

  private KafkaConsumer<String, String> consumer() {
    Map<String, Object> config = new HashMap<>(broker.clientConfig());
    config.putAll(Map.of("group.id", groupId, "enable.auto.commit", false));
    return new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
  }

  private AutoCloseable slowListener(Producer<String, String> producer) {
    AtomicBoolean running = new AtomicBoolean(true);
    Executor afterSomeWork = CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS);
    var done =
        CompletableFuture.runAsync(
            () -> {
              try (var consumer = consumer()) {
                consumer.subscribe(List.of(IN));
                while (running.get()) {
                  for (var record : consumer.poll(Duration.ofMillis(50))) {
                    CompletableFuture.runAsync(
                            () -> producer.send(new ProducerRecord<>(OUT, record.value())),
                            afterSomeWork)
                        .join();
                    consumer.commitSync();
                  }
                }
              }
            },
            task -> new Thread(task).start());
    return () -> {
      running.set(false);
      done.join();
    };
  }
}

package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.FeatureUpdate;
import org.apache.kafka.clients.admin.UpdateFeaturesOptions;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real producer, in each transaction protocol, while the test works the broker's controls. */
class TransactionalProducerTest {
  private static final TopicPartition INPUT = new TopicPartition("in", 0);

  @ParameterizedTest
  @ValueSource(shorts = {1, 2})
  void healthyProducerSpeaksTheClustersProtocolAndNeverBacksOff(short level) throws Exception {
    try (Broker broker = start(1, level);
        var zombie = producer(broker)) {
      write(zombie, "abandoned", 1);
      try (var producer = producer(broker)) {
        write(producer, "aborted", 2);
        producer.abortTransaction();
        write(producer, "committed", 3);
        producer.commitTransaction();
      }

      assertOutcome(broker, 3, "committed");
      assertThat(
              broker.requests().stream()
                  .anyMatch(request -> request.api() == Api.ADD_PARTITIONS_TO_TXN))
          .isEqualTo(level == 1);
      assertThat(broker.requests()).allSatisfy(request -> assertThat(request.errors()).isEmpty());
    }
  }

  @ParameterizedTest
  @ValueSource(shorts = {1, 2})
  void commitWhoseReplyIsLostHappensOnce(short level) throws Exception {
    try (Broker broker = start(1, level);
        var producer = producer(broker)) {
      broker.faults().on(Api.END_TXN).afterDoingTheWork().disconnect();

      write(producer, "first", 1);
      producer.commitTransaction();
      write(producer, "second", 2);
      producer.commitTransaction();

      assertOutcome(broker, 2, "first", "second");
      assertThat(broker.topic("out").endOffsets()).containsEntry(0, 4L);
    }
  }

  @ParameterizedTest
  @ValueSource(shorts = {1, 2})
  void jumpOfTheClockTimesATransactionOut(short level) throws Exception {
    try (Broker broker = start(1, level);
        var producer = producer(broker)) {
      write(producer, "in time", 1);
      producer.commitTransaction();
      write(producer, "too slow", 2);

      broker.clock().advance(Duration.ofMinutes(1));

      assertThatThrownBy(producer::commitTransaction)
          .isInstanceOf(
              level == 1 ? ProducerFencedException.class : InvalidTxnStateException.class);
      Clients.send(broker, "out", "behind it");
      assertOutcome(broker, 1, "in time", "behind it");
    }
  }

  @ParameterizedTest
  @ValueSource(shorts = {1, 2})
  void openTransactionsSurviveTheLossOfEachNodeInTurn(short level) throws Exception {
    try (Broker broker = start(3, level);
        var producer = producer(broker)) {
      for (int node = 0; node < 3; node++) {
        write(producer, "before " + node, node + 1);
        broker.node(node).stop();
        producer.send(new ProducerRecord<>("out", "after " + node));
        producer.commitTransaction();
        broker.node(node).start();
      }

      assertOutcome(broker, 3, "before 0", "after 0", "before 1", "after 1", "before 2", "after 2");
    }
  }

  @Test
  void openTransactionSurvivesAnOutage() throws Exception {
    try (Broker broker = start(1, (short) 2);
        var producer = producer(broker)) {
      write(producer, "kept", 1);
      broker.node(0).stop();
      broker.node(0).start();
      producer.commitTransaction();

      assertOutcome(broker, 1, "kept");
    }
  }

  @Test
  void commitWaitsWhileTheCoordinatorHasTooFewReplicas() throws Exception {
    try (Broker broker = start(3, (short) 2);
        var producer = producer(broker)) {
      write(producer, "kept", 1);
      broker.node(1).stop();
      broker.node(2).stop();

      var commit =
          CompletableFuture.runAsync(producer::commitTransaction, task -> new Thread(task).start());
      await()
          .atMost(Duration.ofSeconds(60))
          .until(
              () ->
                  broker.requests().stream()
                      .anyMatch(
                          request ->
                              request.api() == Api.END_TXN
                                  && request
                                      .errors()
                                      .contains(ErrorCode.COORDINATOR_NOT_AVAILABLE)));
      assertThat(broker.topic("out").records()).isEmpty();
      broker.node(1).start();
      commit.get();

      assertOutcome(broker, 1, "kept");
    }
  }

  private static Broker start(int nodes, short level) throws Exception {
    Broker broker =
        Broker.builder()
            .nodes(nodes)
            .config("default.replication.factor", nodes)
            .topic("in", 1)
            .topic("out", 1)
            .start();
    if (level < 2) {
      try (Admin admin = Clients.admin(broker)) {
        var downgrade = new FeatureUpdate(level, FeatureUpdate.UpgradeType.SAFE_DOWNGRADE);
        admin
            .updateFeatures(Map.of("transaction.version", downgrade), new UpdateFeaturesOptions())
            .all()
            .get();
      }
    }
    return broker;
  }

  private static KafkaProducer<String, String> producer(Broker broker) {
    var producer =
        Clients.producer(
            broker,
            "transactional.id",
            "app",
            "retry.backoff.ms",
            5,
            "reconnect.backoff.ms",
            5,
            "reconnect.backoff.max.ms",
            20);
    producer.initTransactions();
    return producer;
  }

  @SuppressWarnings("removal")
  private static void write(KafkaProducer<String, String> producer, String value, long offset)
      throws Exception {
    producer.beginTransaction();
    producer.send(new ProducerRecord<>("out", value)).get();
    producer.sendOffsetsToTransaction(
        Map.of(INPUT, new OffsetAndMetadata(offset)), new ConsumerGroupMetadata("app"));
  }

  private static void assertOutcome(Broker broker, long committedOffset, String... values) {
    assertThat(broker.topic("out").records())
        .extracting(StoredRecord::valueAsString)
        .containsExactly(values);
    assertThat(broker.group("app").committedOffsets())
        .containsEntry(new PartitionId("in", 0), committedOffset);
  }
}

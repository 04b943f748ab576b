package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A wait that has returned means what it says, with clients at Kafka's defaults. */
@Order(1)
class HonestWaitsTest {
  private final Broker broker =
      Broker.builder().topic("orders", 1).topic("priced", 1).topic("invoices", 1).start();
  private final Group billing = broker.group("billing");

  @AfterEach
  void stop() {
    broker.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void latestConsumerGetsARecordSentStraightAfterAwaitStable(String protocol) {
    sendAfterAwaitStable(protocol, 5);
  }

  @Tag("soak")
  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void latestConsumerNeverMissesIt(String protocol) {
    sendAfterAwaitStable(protocol, Integer.getInteger("rounds", 100));
  }

  // Only the wait for the last fetch in close() is shortened.
  private void sendAfterAwaitStable(String protocol, int rounds) {
    try (var producer = Clients.producer(broker, "linger.ms", 0)) {
      producer.partitionsFor("orders");
      for (int round = 0; round < rounds; round++) {
        try (var app = Stage.reading(broker, "g" + round, "orders", "group.protocol", protocol)) {
          broker.group("g" + round).awaitStable(1);
          producer.send(new ProducerRecord<>("orders", "tea"));
          await()
              .pollDelay(Duration.ZERO)
              .pollInterval(Duration.ofMillis(1))
              .until(() -> !app.seen.isEmpty());
        }
      }
    }
  }

  @Test
  void awaitStableOutlastsASlowAssignmentCallback() throws Exception {
    try (var consumer =
        Clients.consumer(broker, "group.id", "billing", "auto.offset.reset", "latest")) {
      consumer.subscribe(
          List.of("orders"),
          new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
              Stage.after(1500, "");
            }

            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
          });
      var polled = new FutureTask<>(() -> Clients.poll(consumer, 1));
      new Thread(polled).start();
      billing.awaitStable(1);
      Clients.send(broker, "orders", "tea");
      assertThat(polled.get()).containsExactly("tea");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void awaitStableReturnsForAPausedConsumerThatTheTestPolls(String protocol) {
    try (var consumer =
        Clients.consumer(broker, "group.id", "billing", "group.protocol", protocol)) {
      consumer.subscribe(List.of("orders"));
      await()
          .pollInSameThread()
          .pollInterval(Duration.ofMillis(1))
          .until(() -> consumer.poll(Duration.ZERO).isEmpty() && !consumer.assignment().isEmpty());
      consumer.pause(consumer.assignment());
      assertThat(CompletableFuture.supplyAsync(() -> billing.awaitStable(1, Duration.ofHours(1))))
          .succeedsWithin(Duration.ofMinutes(1));
    }
  }

  @Test
  void partitionThatAClassicGroupDoesNotKnowOfYetIsLag() throws Exception {
    try (var app = Stage.reading(broker, "billing", "orders");
        var producer = Clients.producer(broker)) {
      billing.awaitStable(1);
      broker.topic("orders").addPartitions(1);
      producer.send(new ProducerRecord<>("orders", 1, null, "tea")).get();
      assertThat(billing.lag()).isOne();
      assertThatThrownBy(() -> billing.awaitCaughtUp(Duration.ZERO))
          .hasMessageContaining("metadata.max.age.ms");
      assertThat(app.seen).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void closedConsumerLagsOnAPartitionThatItNeverCommitted(String protocol) throws Exception {
    broker.topic("orders").addPartitions(1);
    try (var producer = Clients.producer(broker)) {
      try (var consumer =
          Clients.consumer(broker, "group.id", "billing", "group.protocol", protocol)) {
        producer.send(new ProducerRecord<>("orders", 0, null, "tea"));
        consumer.subscribe(List.of("orders"));
        Clients.poll(consumer, 1);
        billing.awaitStable(1);
        consumer.commitSync(Map.of(new TopicPartition("orders", 0), new OffsetAndMetadata(1)));
      }
      producer.send(new ProducerRecord<>("orders", 1, null, "milk")).get();
    }
    assertThat(billing.lag()).isOne();
    assertThatThrownBy(() -> billing.awaitCaughtUp(Duration.ZERO))
        .hasMessageContaining("lag 1 on orders-1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void awaitIdleFollowsALingeringRecordThroughAChain(String protocol) {
    Object[] settings = {"auto.offset.reset", "earliest", "group.protocol", protocol};
    try (var pricing =
            new Stage(
                broker, "pricing", "orders", "priced", value -> Stage.after(300, value), settings);
        var invoicing =
            new Stage(
                broker,
                "billing",
                "priced",
                "invoices",
                value -> Stage.after(300, value),
                settings);
        var producer = Clients.producer(broker, "linger.ms", 1500)) {
      producer.send(new ProducerRecord<>("orders", "tea"));
      broker.awaitIdle();
      assertThat(broker.topic("invoices").records()).hasSize(1);
      assertThat(pricing.seen).isEqualTo(invoicing.seen);
    }
  }

  @Test
  void awaitIdleNamesAnOpenTransaction() throws Exception {
    try (var producer = Clients.producer(broker, "transactional.id", "shop")) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("orders", "tea")).get();
      assertThatThrownBy(() -> broker.awaitIdle(Duration.ofMillis(200)))
          .hasMessageContaining("A transaction is open: \"shop\"");
      producer.commitTransaction();
      broker.awaitIdle();
    }
  }

  @Test
  void awaitIdleNamesAGroupThatIsBehindAndIgnoresItOnceItHasClosed() {
    Clients.send(broker, "orders", "tea");
    try (var consumer =
        Clients.consumer(broker, "group.id", "billing", "group.instance.id", "pod")) {
      consumer.subscribe(List.of("orders"));
      Clients.poll(consumer, 1);
      assertThatThrownBy(() -> broker.awaitIdle(Duration.ofMillis(200)))
          .hasMessageContaining("Group \"billing\" has not finished: lag 1 on orders-0");
    }
    broker.awaitIdle();
    assertThat(billing.members()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void latestGroupSkipsWhatItNeverCommittedAndTheFaultSaysSo(String protocol) {
    try (var app =
        Stage.reading(
            broker, "billing", "orders", "group.protocol", protocol, "enable.auto.commit", false)) {
      billing.awaitStable(1);
      Fault fault = billing.rebalanceBeforeNextCommit();
      Clients.send(broker, "orders", "tea");
      fault.awaitHit();
      billing.awaitStable(1);
      assertThat(billing.committedOffsets()).isEmpty();
      assertThatThrownBy(broker::verify).hasMessageContaining("no record comes again");

      Clients.send(broker, "orders", "milk");
      billing.awaitCaughtUp();
      billing.rebalanceBeforeNextCommit();
      Clients.send(broker, "orders", "cake");
      broker.awaitIdle();
      assertThat(app.seen).containsExactly("tea", "milk", "cake", "cake");
    }
  }

  @Test
  void awaitRecordSeesATopicThatWasCreatedAgain() throws Exception {
    Clients.send(broker, "orders", "old");
    try (Admin admin = Clients.admin(broker)) {
      StoredRecord found =
          broker
              .topic("orders")
              .awaitRecord(
                  record -> {
                    if (record.valueAsString().equals("old")) {
                      admin
                          .deleteTopics(List.of("orders"))
                          .all()
                          .toCompletionStage()
                          .toCompletableFuture()
                          .join();
                      Clients.send(broker, "orders", "new");
                    }
                    return record.valueAsString().equals("new");
                  });
      assertThat(found.offset()).isZero();
    }
  }

  @Test
  void waitsAndAssertionsReadATopicThatIsLargerThanTheHeap() {
    ChildJvm.run(LargeTopic.class, "-Xmx96m", "-XX:+ExitOnOutOfMemoryError");
  }

  static final class LargeTopic {
    public static void main(String[] args) {
      try (Broker broker = Broker.builder().topic("t", 1).start()) {
        try (var producer =
            Clients.producer(broker, "compression.type", "zstd", "batch.size", 500_000)) {
          for (int i = 0; i < 20_000; i++) {
            producer.send(new ProducerRecord<>("t", "x".repeat(10_000)));
          }
        }
        broker.topic("t").awaitRecord(record -> record.offset() == 19_999);
        broker.topic("t").awaitRecord(record -> true);
        broker.topic("t").assertNeverReceives(record -> record.key() != null);
      }
    }
  }

  @Test
  void failedWaitIsShortAndHasNoControlCharacters() {
    Clients.send(broker, "orders", "\u001b[2J\r\n" + "x".repeat(900_000));
    broker.topic("invoices").addPartitions(3000);
    for (ThrowingCallable wait :
        List.<ThrowingCallable>of(
            () -> broker.topic("orders").awaitRecord(record -> false, Duration.ZERO),
            () -> broker.topic("orders").assertStaysEmpty(),
            () -> broker.topic("invoices").awaitRecords(1, Duration.ZERO),
            () -> broker.group("\u0007".repeat(900_000)).awaitCaughtUp(Duration.ZERO))) {
      assertThat(catchThrowable(wait).getMessage())
          .hasSizeLessThan(3000)
          .doesNotContain("\u001b", "\r", "\u0007");
    }
  }
}

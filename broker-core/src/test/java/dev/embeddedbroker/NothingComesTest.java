package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An assertion that a record never comes judges what arrived, once the application is done. */
@Order(1)
class NothingComesTest {
  private final Broker broker =
      Broker.builder()
          .topic("orders", 1)
          .topic("dead", 1)
          .topic("prices", 1, Map.of("cleanup.policy", "compact"))
          .start();
  private final Topic dead = broker.topic("dead");

  @AfterEach
  void stop() {
    broker.close();
  }

  @Test
  void recordBehindAnOpenTransactionCountsAndAnAbortedOneDoesNot() throws Exception {
    try (var producer = Clients.producer(broker, "transactional.id", "shop")) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("dead", "undecided")).get();
      Clients.send(broker, "dead", "behind");
      assertThatThrownBy(dead::assertStaysEmpty)
          .hasMessageContaining("1 record(s)")
          .hasMessageContaining("behind");
      producer.abortTransaction();
    }
    broker.clock().advance(Duration.ofDays(8));
    dead.assertNeverReceives(record -> record.valueAsString().equals("undecided"));
  }

  @Test
  void transactionThatIsStillOpenWhenTheTestEndsCounts() throws Exception {
    dead.assertStaysEmpty();
    try (var producer = Clients.producer(broker, "transactional.id", "shop")) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("dead", "undecided")).get();
      assertThatThrownBy(broker::verify).hasMessageContaining("undecided");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"expiry", "records", "part of a batch", "topic"})
  void removedRecordCountsUntilTheTestEnds(String removal) throws Exception {
    try (var producer = Clients.producer(broker, "linger.ms", 60_000)) {
      producer.send(new ProducerRecord<>("dead", "poison"));
      producer.send(new ProducerRecord<>("dead", "fine"));
    }
    try (Admin admin = Clients.admin(broker)) {
      switch (removal) {
        case "expiry" -> broker.clock().advance(Duration.ofDays(8));
        case "topic" -> admin.deleteTopics(List.of("dead")).all().get();
        default ->
            admin
                .deleteRecords(
                    Map.of(
                        new TopicPartition("dead", 0),
                        RecordsToDelete.beforeOffset(removal.equals("records") ? 2 : 1)))
                .all()
                .get();
      }
    }
    Predicate<StoredRecord> poison = record -> record.valueAsString().equals("poison");
    assertThat(dead.records()).noneMatch(poison);
    assertThatThrownBy(() -> dead.assertNeverReceives(poison)).hasMessageContaining("poison");
    broker.verify();
    dead.assertNeverReceives(poison);
  }

  @Test
  void compactedRecordCounts() {
    Topic prices = broker.topic("prices");
    prices.assertNeverReceives(record -> record.valueAsString().equals("-1"));
    try (var producer = Clients.producer(broker)) {
      producer.send(new ProducerRecord<>("prices", "tea", "-1"));
      producer.send(new ProducerRecord<>("prices", "tea", "250"));
    }
    prices.compact();
    assertThat(prices.records()).hasSize(1);
    assertThatThrownBy(broker::verify)
        .hasMessageContaining("1 record(s)")
        .hasMessageContaining("tea=-1");
  }

  @Test
  void removalTooLargeToKeepFailsTheAssertion() {
    Clients.send(
        broker, "dead", Collections.nCopies(20, "x".repeat(1_000_000)).toArray(String[]::new));
    broker.clock().advance(Duration.ofDays(8));
    assertThatThrownBy(() -> dead.assertNeverReceives(record -> false))
        .hasMessageContaining("cannot be checked");
  }

  @Test
  void assertionWaitsForAnApplicationThatHasOnlyJustStarted() {
    Clients.send(broker, "orders", "poison");
    try (var app =
        new Stage(
            broker,
            "billing",
            "orders",
            "dead",
            value -> Stage.after(1500, value),
            "auto.offset.reset",
            "earliest")) {
      assertThatThrownBy(dead::assertStaysEmpty).hasMessageContaining("poison");
      assertThat(app.seen).hasSize(1);
    }
  }

  @Test
  void testThatEndsWithWorkUndoneFails() {
    try (Broker hasty =
            new BrokerBuilder().topic("orders", 1).timeout(Duration.ofMillis(300)).start();
        var consumer = Clients.consumer(hasty, "group.id", "billing")) {
      hasty.topic("dead").assertStaysEmpty();
      Clients.send(hasty, "orders", "in hand");
      consumer.subscribe(List.of("orders"));
      Clients.poll(consumer, 1);
      assertThatThrownBy(hasty::verify)
          .hasMessageContaining("still had work")
          .hasMessageContaining("lag 1 on orders-0");
    }
  }

  @Test
  void groupThatPollsOnAndNeverCommitsHasFinished() {
    try (var worker = new Worker(broker, "a", Worker.Protocol.EAGER, Worker.Commits.NEVER)) {
      Clients.send(broker, "orders", "tea");
      dead.assertStaysEmpty();
      assertThat(worker.processed).containsExactly("tea");
      broker.verify();
    }
  }

  @Test
  void ruleWithNoFinalCallFailsTheTestOnce() {
    FaultRule template = broker.faults().on(Api.PRODUCE);
    template.topic("orders").disconnect().optional();
    broker.verify();
    template.times(3);
    assertThatThrownBy(broker::verify)
        .hasMessageContaining("<Rule for PRODUCE> was never put in force");
  }
}

package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Worker.Commits;
import dev.embeddedbroker.Worker.Protocol;
import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Order(1)
class ResetTest {
  private final Broker broker = Broker.builder().topic("orders", 1).start();
  private final Topic orders = broker.topic("orders");
  private final Group group = broker.group("billing");

  @AfterEach
  void stop() {
    broker.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"EAGER", "CONSUMER"})
  void runningClientsDrainAndCarryOn(Protocol protocol) throws Exception {
    try (var worker = new Worker(broker, "a", protocol, Commits.SYNC);
        var producer = Clients.producer(broker)) {
      List<Member> members = group.awaitStable(1);
      producer.send(new ProducerRecord<>("orders", "old")).get();
      broker.reset();

      assertThat(orders.records()).isEmpty();
      assertThat(broker.requests()).noneMatch(request -> request.api() == Api.PRODUCE);
      assertThat(producer.send(new ProducerRecord<>("orders", "new")).get().offset()).isOne();
      group.awaitCaughtUp();
      assertThat(worker.processed).endsWith("new").doesNotHaveDuplicates();
      assertThat(worker.errors).isEmpty();
      assertThat(group.members()).isEqualTo(members);
      assertThat(broker.requests()).allMatch(request -> request.errors().isEmpty());
    }
  }

  @Test
  void consumerThatIsBehindSkipsTheOldRecordsWithNoError() {
    try (var consumer = Clients.consumer(broker, "auto.offset.reset", "none")) {
      consumer.assign(List.of(new TopicPartition("orders", 0)));
      consumer.seek(new TopicPartition("orders", 0), 0);
      Clients.send(broker, "orders", "old");
      broker.reset();
      Clients.send(broker, "orders", "new");
      assertThat(Clients.poll(consumer, 1)).containsExactly("new");
    }
  }

  @Test
  void groupThatNeverCommitsDoesNotStopAReset() {
    try (var worker = new Worker(broker, "a", Protocol.EAGER, Commits.NEVER)) {
      for (int test = 1; test <= 3; test++) {
        Clients.send(broker, "orders", "tea");
        worker.awaitProcessed(test);
        broker.reset();
        assertThat(group.lag()).isZero();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "stop, true",
    "failWith, true",
    "cutOff, true",
    "stop, false",
    "failWith, false",
    "cutOff, false"
  })
  void sendThatIsBeingRetriedDoesNotReachTheNextTest(String trouble, boolean hasMetrics)
      throws Exception {
    String id = "shop-" + trouble + hasMetrics;
    Object[] settings =
        hasMetrics
            ? new Object[] {"client.id", id}
            : new Object[] {"client.id", id, "metric.reporters", ""};
    try (var producer = Clients.producer(broker, settings)) {
      producer.send(new ProducerRecord<>("orders", "first")).get();
      if (trouble.equals("stop")) {
        broker.node(0).stop();
        producer.send(new ProducerRecord<>("orders", "retried"));
      } else {
        boolean cutOff = trouble.equals("cutOff");
        Fault fault =
            cutOff
                ? broker.faults().cutOff(id)
                : broker
                    .faults()
                    .on(Api.PRODUCE)
                    .untilRemoved()
                    .failWith(ErrorCode.NOT_ENOUGH_REPLICAS);
        producer.send(new ProducerRecord<>("orders", "retried"));
        fault.awaitHits(2);
      }
      broker.reset();
      producer.send(new ProducerRecord<>("orders", null, 1L, null, "next, with an old timestamp"));
    }
    assertThat(orders.records())
        .extracting(StoredRecord::valueAsString)
        .containsExactly("next, with an old timestamp");
  }

  @Test
  void outputOfASlowListenerDoesNotReachTheNextTest() {
    try (var app =
        new Stage(broker, "billing", "orders", "invoices", value -> Stage.after(2000, value))) {
      group.awaitStable(1);
      Clients.send(broker, "orders", "tea");
      broker.reset();
      assertThat(app.seen).hasSize(1);
    }
    assertThat(broker.topic("invoices").records()).isEmpty();
  }

  @Test
  void producerThatCannotSendFailsTheReset() {
    try (Broker hasty =
            new BrokerBuilder().topic("orders", 1).timeout(Duration.ofMillis(300)).start();
        var producer = Clients.producer(hasty, "linger.ms", 60_000, "client.id", "slow: shop")) {
      producer.send(new ProducerRecord<>("orders", "tea"));
      assertThatThrownBy(hasty::reset)
          .hasMessageContaining("may reach the next")
          .hasMessageContaining("\"slow: shop\"");
    }
  }

  @Test
  void transactionThatIsLeftOpenIsAborted() throws Exception {
    try (var producer = Clients.producer(broker, "transactional.id", "shop")) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("orders", "half")).get();
      broker.reset();

      assertThatThrownBy(producer::commitTransaction).isInstanceOf(KafkaException.class);
      assertThat(orders.includingUncommitted().records()).isEmpty();
    }
  }

  @Test
  void faultsAreGoneAndOneThatNeverHitIsReported() {
    Fault hold = broker.faults().on(Api.PRODUCE).untilRemoved().hold();
    broker.faults().failNextCommit("billing");
    try (var producer = Clients.producer(broker)) {
      producer.send(new ProducerRecord<>("orders", "held"));
      hold.awaitHit();
      assertThatThrownBy(broker::reset)
          .isInstanceOf(AssertionError.class)
          .hasMessageContaining("fail the next commit of group \"billing\"");
      producer.send(new ProducerRecord<>("orders", "new"));
    }
    assertThat(orders.records()).extracting(StoredRecord::valueAsString).containsExactly("new");
  }

  @Test
  void promiseOfNoRecordsIsCheckedBeforeTheyAreHiddenAndThenForgotten() {
    orders.assertStaysEmpty();
    Clients.send(broker, "orders", "late");
    assertThatThrownBy(broker::reset)
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("late");
    Clients.send(broker, "orders", "welcome");
    broker.verify();
  }
}

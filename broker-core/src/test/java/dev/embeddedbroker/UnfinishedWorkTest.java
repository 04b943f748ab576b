package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Work that does not end fails the test that left it, and says what it is. */
class UnfinishedWorkTest {
  private final Broker broker =
      new BrokerBuilder()
          .topic("orders", 1)
          .topic("invoices", 1)
          .timeout(Duration.ofMillis(300))
          .start();
  private final Flow flow = broker.flow("orders", "invoices");
  private final CompletableFuture<String> result = new CompletableFuture<>();
  private Stage app;

  @AfterEach
  void stop() {
    result.complete(null);
    try (broker) {
      if (app != null) {
        app.close();
      }
    }
  }

  @Test
  void resetFailsOnceForAGroupThatIsStillAtWork() {
    startWorkThatDoesNotEnd();
    assertThatThrownBy(broker::reset)
        .hasMessageContainingAll("This test left work unfinished", "Group \"billing\"");
    assertThat(broker.topic("orders").records()).isEmpty();
    broker.reset();
  }

  @Test
  void resetLetsOffAConsumerThatOnlyTheTestPolls() {
    try (var consumer = Clients.consumer(broker, "group.id", "probe")) {
      consumer.subscribe(List.of("invoices"));
      Clients.send(broker, "invoices", "bill");
      Clients.poll(consumer, 1);
      broker.reset();
      assertThat(broker.group("probe").lag()).isZero();
    }
  }

  @Test
  void assertionFailsAtOnceBecauseTheApplicationMayCloseBeforeTheEnd() {
    startWorkThatDoesNotEnd();
    assertThatThrownBy(broker.topic("invoices")::assertStaysEmpty)
        .hasMessageContainingAll("It cannot be told", "Group \"billing\"");
  }

  @Test
  void exactlyOnceNeedsTheCommit() {
    startWorkThatDoesNotEnd();
    broker.topic("invoices").send("42", "bill");
    assertThatThrownBy(flow::assertExactlyOnce)
        .hasMessageContainingAll("may write again", "lag 1 on orders-0");
  }

  @Test
  void exactlyOnceNeedsItAgainAtTheEnd() {
    broker.topic("orders").send("42", "tea");
    broker.topic("invoices").send("42", "bill");
    try (var consumer = Clients.consumer(broker, "group.id", "billing")) {
      consumer.subscribe(List.of("orders"));
      Clients.poll(consumer, 1);
      consumer.commitSync();
      flow.assertExactlyOnce();
      broker.group("billing").rewind();
      consumer.unsubscribe();
      consumer.subscribe(List.of("orders"));
      Clients.poll(consumer, 1);
      assertThatThrownBy(broker::verify).hasMessageContaining("may write again");
    }
  }

  @Test
  void recordIsNotLostWhileTheApplicationIsAtWork() {
    startWorkThatDoesNotEnd();
    assertThatThrownBy(flow::assertAtLeastOnce)
        .hasMessageContainingAll("1 record was not yet out", "Group \"billing\" has not finished")
        .hasMessageNotContaining("lost");
    result.complete(null);
    broker.group("billing").awaitCaughtUp(Duration.ofSeconds(30));
    assertThatThrownBy(flow::assertAtLeastOnce).hasMessageContaining("1 record was lost");
  }

  @Test
  void conditionFailsAnAssertionAndOneReset() {
    AtomicBoolean empty = new AtomicBoolean();
    broker.idleWhen(empty::get);
    assertThatThrownBy(broker.topic("invoices")::assertStaysEmpty).hasMessageContaining("idleWhen");
    assertThatThrownBy(broker::reset).hasMessageContaining("idleWhen");
    broker.reset();
    empty.set(true);
    broker.reset();
    empty.set(false);
    assertThatThrownBy(broker::reset).hasMessageContaining("idleWhen");
  }

  @Test
  void producersThatShareAClientIdHoldUpOnlyTheirOwnBroker() throws Exception {
    try (Broker other = Broker.builder().topic("orders", 1).start();
        var first = Clients.producer(broker, "client.id", "shop", "linger.ms", 600_000)) {
      try (var second = Clients.producer(other, "client.id", "shop", "linger.ms", 600_000)) {
        second.partitionsFor("orders");
        first.send(new ProducerRecord<>("orders", "tea"));
        assertThatThrownBy(broker::awaitIdle).hasMessageContaining("producer(s) \"shop\"");
        other.awaitIdle(Duration.ZERO);

        first.flush();
        second.send(new ProducerRecord<>("orders", "milk"));
        await().untilAsserted(() -> broker.awaitIdle(Duration.ZERO));
        assertThatThrownBy(() -> other.awaitIdle(Duration.ZERO)).hasMessageContaining("\"shop\"");
      }
      first.send(new ProducerRecord<>("orders", "after the other took the metrics away"));
      assertThatThrownBy(broker::awaitIdle).hasMessageContaining("producer(s) \"shop\"");
    }
  }

  private void startWorkThatDoesNotEnd() {
    broker.topic("orders").send("42", "tea");
    app =
        new Stage(
            broker,
            "billing",
            "orders",
            "invoices",
            value -> result.join(),
            "auto.offset.reset",
            "earliest");
    await().atMost(Duration.ofSeconds(60)).until(() -> !app.seen.isEmpty());
  }
}

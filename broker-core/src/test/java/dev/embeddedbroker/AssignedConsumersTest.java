package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A consumer that is no member of a group is waited for, unless it is the test's own. */
class AssignedConsumersTest {
  private static final List<TopicPartition> ORDERS = List.of(new TopicPartition("orders", 0));

  private final Broker broker = Broker.builder().topic("orders", 1).topic("invoices", 1).start();
  private final Topic invoices = broker.topic("invoices");

  @AfterEach
  void stop() {
    broker.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void awaitIdleOutlastsTheWorkOnEachRecord(String protocol) throws Exception {
    Clients.send(broker, "orders", "tea", "milk");
    Object[] settings = {"group.protocol", protocol, "max.poll.records", 1};
    try (var app = new Assigned(broker, 0, value -> Stage.after(1200, value), settings)) {
      app.working.await();
      broker.awaitIdle();
      assertThat(invoices.records()).hasSize(2);
    }
  }

  @Test
  void assertionSeesTheOutput() throws Exception {
    try (var app = new Assigned(broker, 0, value -> Stage.after(1500, value))) {
      broker.topic("orders").send("42", "tea");
      app.working.await();
      assertThatThrownBy(invoices::assertStaysEmpty).hasMessageContaining("got 1 record(s)");
    }
  }

  @Test
  void outputDoesNotReachTheNextTest() throws Exception {
    try (var app = new Assigned(broker, 0, value -> Stage.after(500, value))) {
      broker.topic("orders").send("42", "tea");
      app.working.await();
      broker.reset();
    }
    assertThat(invoices.records()).isEmpty();
  }

  @Test
  void failureNamesTheConsumer() throws Exception {
    CompletableFuture<String> result = new CompletableFuture<>();
    try (var app = new Assigned(broker, 0, value -> result.join(), "client.id", "till")) {
      broker.topic("orders").send("42", "tea");
      app.working.await();
      try {
        assertThatThrownBy(() -> broker.awaitIdle(Duration.ofMillis(300)))
            .hasMessageContaining("Consumer \"till\", which assigns itself partitions");
      } finally {
        result.complete("bill");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void consumerThatTheTestHasStoppedPollingIsNobodysWork(String protocol) {
    try (var consumer = Clients.consumer(broker, "group.protocol", protocol)) {
      consumer.assign(ORDERS);
      broker.topic("orders").send("1", "tea");
      Clients.poll(consumer, 1);
      broker.topic("orders").send("2", "milk");
      broker.awaitIdle(Duration.ZERO);
      invoices.assertStaysEmpty();
      broker.reset();
    }
  }

  @Test
  void consumerThatAnEndedThreadPolledForTheTestIsNobodysWork() throws Exception {
    try (var consumer = Clients.consumer(broker)) {
      consumer.assign(ORDERS);
      broker.topic("orders").send("1", "tea");
      Thread poller = new Thread(() -> Clients.poll(consumer, 1));
      poller.start();
      poller.join();
      broker.awaitIdle(Duration.ZERO);
    }
  }

  @Test
  void consumerThatCommitsIsAtWorkUntilItHas() {
    AtomicBoolean done = new AtomicBoolean(true);
    AtomicBoolean running = new AtomicBoolean(true);
    Group billing = broker.group("billing");
    var app =
        CompletableFuture.runAsync(
            () -> {
              try (var consumer = Clients.consumer(broker, "group.id", "billing")) {
                consumer.assign(ORDERS);
                while (running.get()) {
                  consumer.poll(Duration.ofMillis(20));
                  if (done.get()) {
                    consumer.commitSync();
                  }
                }
              }
            },
            task -> new Thread(task).start());
    try {
      await().until(() -> !billing.committedOffsets().isEmpty());
      done.set(false);
      broker.topic("orders").send("42", "tea");
      assertThatThrownBy(() -> broker.awaitIdle(Duration.ofMillis(500)))
          .hasMessageContaining("has not finished \"orders\"");
      done.set(true);
      broker.awaitIdle();
      assertThat(billing.lag()).isZero();
    } finally {
      running.set(false);
      app.join();
    }
  }
}

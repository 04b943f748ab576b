package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A KIP-848 consumer commits in the background, and may cover records that poll is returning. */
class AutomaticCommitsTest {
  private final Broker broker = Broker.builder().topic("orders", 1).start();
  private final Group group = broker.group("billing");
  private final AtomicBoolean running = new AtomicBoolean(true);

  @AfterEach
  void stop() {
    broker.close();
  }

  @Test
  void groupHasNotCaughtUpWhileItWorksOnACommittedRecord() {
    assertWaitsForSlowWork(Group::awaitCaughtUp);
  }

  @Test
  void brokerIsNotIdleWhileAGroupWorksOnACommittedRecord() {
    assertWaitsForSlowWork(same -> broker.awaitIdle());
  }

  @Test
  void consumerThatTheTestPollsNeedNotPollAgain() {
    Clients.send(broker, "orders", "tea");
    // No second fetch can show that it came back.
    Fault held = broker.faults().on(Api.FETCH).skip(1).hold().optional();
    try (var consumer = consumer(broker, 100)) {
      Clients.poll(consumer, 1);
      while (group.lag() > 0) {
        consumer.poll(Duration.ZERO);
      }

      group.awaitCaughtUp();
      broker.awaitIdle();

      assertThat(group.committedOffsets()).containsValue(1L);
      held.remove();
    }
  }

  @Test
  void commitOfTheApplicationsOwnNeedsNoFurtherPoll() {
    Clients.send(broker, "orders", "tea");
    CompletableFuture<Void> done =
        inThread(
            consumer -> {
              Clients.poll(consumer, 1);
              consumer.commitSync();
              await().forever().until(() -> !running.get());
            },
            3_600_000);
    try {
      group.awaitCaughtUp();

      assertThat(group.committedOffsets()).containsValue(1L);
    } finally {
      running.set(false);
      done.join();
    }
  }

  @Test
  void automaticCommitToAnotherBrokerDoesNotCount() {
    try (Broker other = Broker.builder().topic("orders", 1).start();
        var neighbour = consumer(other, 10)) {
      Clients.send(other, "orders", "tea");
      Clients.poll(neighbour, 1);
      Fault held = other.faults().on(Api.OFFSET_COMMIT).hold();
      while (held.hits() == 0) {
        neighbour.poll(Duration.ofMillis(10));
      }
      try {
        commitOfTheApplicationsOwnNeedsNoFurtherPoll();
      } finally {
        held.remove();
      }
    }
  }

  private void assertWaitsForSlowWork(Consumer<Group> wait) {
    List<String> processed = new CopyOnWriteArrayList<>();
    // Each record outlasts the interval, so a commit is due as poll returns the next.
    CompletableFuture<Void> done =
        inThread(
            consumer -> {
              while (running.get()) {
                consumer
                    .poll(Duration.ofMillis(10))
                    .forEach(record -> processed.add(Stage.after(150, record.value())));
              }
            },
            50);
    try {
      // The consumer's two threads race, so its commit is not early each time.
      for (int round = 1; round <= 4; round++) {
        Clients.send(broker, "orders", "tea", "cake");
        wait.accept(group);

        assertThat(processed).hasSize(2 * round);
      }
    } finally {
      running.set(false);
      done.join();
    }
  }

  private CompletableFuture<Void> inThread(
      Consumer<KafkaConsumer<String, String>> application, int commitIntervalMillis) {
    return CompletableFuture.runAsync(
        () -> {
          try (var consumer = consumer(broker, commitIntervalMillis)) {
            application.accept(consumer);
          }
        },
        task -> new Thread(task, "billing").start());
  }

  private static KafkaConsumer<String, String> consumer(Broker broker, int commitIntervalMillis) {
    var consumer =
        Clients.consumer(
            broker,
            "group.id",
            "billing",
            "group.protocol",
            "consumer",
            "enable.auto.commit",
            true,
            "auto.commit.interval.ms",
            commitIntervalMillis,
            "max.poll.records",
            1);
    consumer.subscribe(List.of("orders"));
    return consumer;
  }
}

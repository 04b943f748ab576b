package dev.embeddedbroker;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.common.KafkaException;

/**
 * An application that consumes the topic "orders" in the group "billing" on a thread of its own.
 */
final class Worker implements AutoCloseable {
  enum Protocol {
    EAGER("partition.assignment.strategy", RangeAssignor.class.getName()),
    COOPERATIVE("partition.assignment.strategy", CooperativeStickyAssignor.class.getName()),
    CONSUMER("group.protocol", "consumer");

    final String setting;
    final String value;

    Protocol(String setting, String value) {
      this.setting = setting;
      this.value = value;
    }
  }

  enum Commits {
    SYNC,
    ASYNC,
    AUTO,
    NEVER
  }

  final List<String> processed = new CopyOnWriteArrayList<>();
  final List<KafkaException> errors = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Void> done;
  private volatile boolean running = true;

  Worker(Broker broker, String clientId, Protocol protocol, Commits commits) {
    var consumer =
        Clients.consumer(
            broker,
            "group.id",
            "billing",
            "client.id",
            clientId,
            protocol.setting,
            protocol.value,
            "enable.auto.commit",
            commits == Commits.AUTO,
            "auto.commit.interval.ms",
            20,
            "retry.backoff.ms",
            10,
            "reconnect.backoff.ms",
            10);
    done =
        CompletableFuture.runAsync(
            () -> run(consumer, commits), task -> new Thread(task, clientId).start());
  }

  void awaitProcessed(int count) {
    await()
        .pollInterval(Duration.ofMillis(2))
        .atMost(Duration.ofSeconds(30))
        .until(() -> processed.size() >= count);
  }

  private void run(KafkaConsumer<String, String> consumer, Commits commits) {
    try (consumer) {
      consumer.subscribe(List.of("orders"), new IdleListener());
      while (running) {
        try {
          var records = consumer.poll(Duration.ofMillis(10));
          records.forEach(record -> processed.add(record.value()));
          if (!records.isEmpty() && commits == Commits.SYNC) {
            consumer.commitSync();
          } else if (!records.isEmpty() && commits == Commits.ASYNC) {
            consumer.commitAsync();
          }
        } catch (KafkaException e) {
          errors.add(e);
        }
      }
    }
  }

  @Override
  public void close() {
    running = false;
    done.join();
  }
}

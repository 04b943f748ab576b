package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.Worker.Commits;
import dev.embeddedbroker.Worker.Protocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** With {@code -Dtimeline=FILE} it also writes the page that docs/timeline.png shows. */
class TimelineTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @Test
  void showsACrashItsPauseAndTheRedelivery() throws IOException {
    try (Broker broker = Broker.builder().topic("orders", 6).start();
        var producer = Clients.producer(broker);
        var first = new Worker(broker, "billing-1", Protocol.EAGER, Commits.SYNC)) {
      Group group = broker.group("billing");
      group.awaitStable(1, PATIENCE);
      try (var second = new Worker(broker, "billing-2", Protocol.EAGER, Commits.SYNC);
          var third = new Worker(broker, "billing-3", Protocol.EAGER, Commits.NEVER)) {
        group.awaitStable(3, PATIENCE);
        send(producer, 3);
        third.awaitProcessed(6);
        await().pollInterval(Duration.ofMillis(5)).atMost(PATIENCE).until(() -> group.lag() == 6);

        Fault crash = broker.faults().cutOff("billing-3");
        send(producer, 5);
        await().pollInterval(Duration.ofMillis(5)).atMost(PATIENCE).until(() -> group.lag() == 16);
        broker.clock().advance(Duration.ofSeconds(45));
        group.awaitCaughtUp(PATIENCE);

        String html = broker.report().html();
        crash.remove();
        if (System.getProperty("timeline") != null) {
          Files.writeString(Path.of(System.getProperty("timeline")), html);
        }
        assertThat(first.processed.size() + second.processed.size()).isEqualTo(48);
        assertThat(html)
            .contains(
                "the session of billing-3 timed out",
                "billing-3 was silent for ",
                "The test moved the clock ahead by 45 s",
                "3 records: orders-4 offsets 0 to 2, fetched by billing-3 and again by billing-2",
                "orders-4..5: billing-3 \u2192 billing-2",
                "and 0 at the end")
            .containsPattern("Lag: at most (1[6-9]|[23]\\d),")
            .doesNotContain("NaN", "Infinity", "left:-", "width:-");
      }
    }
  }

  private static void send(KafkaProducer<String, String> producer, int toEachPartition) {
    for (int i = 0; i < 6 * toEachPartition; i++) {
      producer.send(new ProducerRecord<>("orders", i % 6, "order-" + i, "tea"));
    }
    producer.flush();
  }
}

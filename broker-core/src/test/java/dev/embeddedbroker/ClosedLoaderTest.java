package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;

/** Some frameworks give each test class a loader of its own, and close it. */
class ClosedLoaderTest {
  @Test
  void brokerOfAClosedLoaderFailsNoLaterConsumer() throws Exception {
    OwnLoader.serveOneRecord();

    try (Broker broker = Broker.builder().start();
        var consumer =
            new KafkaConsumer<>(
                broker.clientConfig(), new StringDeserializer(), new StringDeserializer())) {
      broker.topic("orders").send("42", "tea");
      consumer.assign(List.of(new TopicPartition("orders", 0)));
      consumer.seekToBeginning(consumer.assignment());
      var records = CompletableFuture.supplyAsync(() -> consumer.poll(Duration.ofSeconds(30)));
      assertThat(records.get()).hasSize(1);
    }
  }
}

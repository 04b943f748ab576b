package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ConsumerProtocolTest {
  @Test
  void consumerReadsAndCommits() {
    try (Broker broker = Broker.builder().topic("orders", 1).start();
        var consumer =
            Clients.consumer(broker, "group.id", "billing", "group.protocol", "consumer")) {
      Clients.send(broker, "orders", "tea");
      consumer.subscribe(List.of("orders"));
      assertThat(Clients.poll(consumer, 1)).containsExactly("tea");
      consumer.commitSync();
      broker.group("billing").awaitCaughtUp();
    }
  }
}

package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConsumerProtocolTest {
  @Test
  void protocolThatIsSwitchedOffIsRefused() {
    try (Broker broker =
            Broker.builder().config("group.coordinator.rebalance.protocols", "classic").start();
        var consumer =
            Clients.consumer(broker, "group.id", "billing", "group.protocol", "consumer")) {
      consumer.subscribe(List.of("orders"));
      assertThatThrownBy(() -> Clients.poll(consumer, 1)).hasMessageContaining("group protocol");
    }
  }

  @Test
  void evictedConsumerRejoinsAndResumesFromItsCommit() {
    try (Broker broker = Broker.builder().topic("orders", 1).start();
        var consumer =
            Clients.consumer(broker, "group.id", "billing", "group.protocol", "consumer")) {
      Clients.send(broker, "orders", "tea");
      consumer.subscribe(List.of("orders"), new IdleListener());
      assertThat(Clients.poll(consumer, 1)).containsExactly("tea");
      consumer.commitSync();
      Group billing = broker.group("billing");

      billing.evict(billing.awaitStable(1).get(0));
      await()
          .pollInSameThread()
          .atMost(Duration.ofSeconds(30))
          .until(
              () -> {
                assertThat(consumer.poll(Duration.ofMillis(20))).isEmpty();
                return !billing.members().isEmpty();
              });
      Clients.send(broker, "orders", "cake");

      assertThat(Clients.poll(consumer, 1)).containsExactly("cake");
    }
  }
}

package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.function.Consumer;

/** spring-kafka#2581: after a rebalance, a container no longer waited for missing acks. */
@EmbeddedBroker(topics = {"orders:1", "parcels:1"})
class WrappingTest {
  @FaultTest
  void wrapsEachOrder(Broker broker) {
    Consumer<String> wrapper = order -> broker.step("wrapper");
    Orders.send(broker, 1, 3);
    try (var app = broker.application(config -> new Wrapping(config, wrapper))) {
      broker.flow("orders", "parcels").assertAtLeastOnce();
      Orders.send(broker, 4, 6);
      broker.flow("orders", "parcels").assertAtLeastOnce();
    }
  }
}

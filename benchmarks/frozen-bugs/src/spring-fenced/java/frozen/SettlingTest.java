package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** spring-kafka#1369: a container kept a partition's producer after its transaction had failed. */
@EmbeddedBroker(topics = {"orders:1", "settlements:1"})
class SettlingTest {
  @FaultTest
  void settlesEachOrderOnce(Broker broker) {
    Orders.send(broker, 1, 3);
    try (var app = broker.application(Settling::new)) {
      broker.flow("orders", "settlements").assertExactlyOnce();
      Orders.send(broker, 4, 6);
      broker.flow("orders", "settlements").assertExactlyOnce();
    }
  }
}

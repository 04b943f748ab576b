package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** KAFKA-16178: after an error in answer to a heartbeat, the new consumer never sent another. */
@EmbeddedBroker(topics = {"orders:1", "slips:1"})
class PackingTest {
  @FaultTest
  void packsEachOrder(Broker broker) {
    Orders.send(broker, 1, 4);
    try (var app = broker.application(Packing::new)) {
      broker.flow("orders", "slips").assertAtLeastOnce();
    }
  }
}

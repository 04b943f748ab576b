package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** KAFKA-13668: a producer that was once refused its id failed every send from then on. */
@EmbeddedBroker(topics = {"orders:1", "dispatched:1"})
class DispatchTest {
  @FaultTest
  void dispatchesEachOrder(Broker broker) {
    Orders.send(broker, 1, 4);
    try (var app = broker.application(Dispatch::new)) {
      broker.flow("orders", "dispatched").assertAtLeastOnce();
    }
  }
}

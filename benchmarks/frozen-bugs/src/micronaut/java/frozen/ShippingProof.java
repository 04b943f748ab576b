package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "labels:1"},
    skipIdleTime = true)
class ShippingProof {
  @Test
  void withNoFault(Broker broker) {
    new ShippingTest().labelsEachOrder(broker);
  }

  /** The application is restarted in good order, in the middle of a batch. */
  @Test
  void withTheFault(Broker broker) {
    Orders.send(broker, 1, 5);
    try (var app = broker.application(Shipping::start)) {
      broker.topic("labels").awaitRecords(1);
      app.restart();
      broker.flow("orders", "labels").assertAtLeastOnce();
    }
  }
}

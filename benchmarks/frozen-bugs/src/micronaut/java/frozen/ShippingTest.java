package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** micronaut-kafka#607: as it shut down, a listener committed records that it had not processed. */
@EmbeddedBroker(topics = {"orders:1", "labels:1"})
class ShippingTest {
  @FaultTest
  void labelsEachOrder(Broker broker) {
    Orders.send(broker, 1, 5);
    try (var app = broker.application(Shipping::start)) {
      broker.flow("orders", "labels").assertAtLeastOnce();
    }
  }
}

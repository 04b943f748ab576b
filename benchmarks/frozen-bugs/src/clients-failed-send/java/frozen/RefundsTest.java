package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** KAFKA-9279: a transaction was committed although one of its sends had failed. */
@EmbeddedBroker(topics = {"orders:1", "refunds:1"})
class RefundsTest {
  @FaultTest
  void refundsEachOrderOnce(Broker broker) {
    Orders.send(broker, 1, 4);
    try (var app = broker.application(Refunds::new)) {
      broker.flow("orders", "refunds").assertExactlyOnce();
    }
  }
}

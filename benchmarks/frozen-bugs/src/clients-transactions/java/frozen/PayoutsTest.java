package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** KAFKA-16217: after a commit had timed out, a transactional producer's close did not return. */
@EmbeddedBroker(topics = {"orders:1", "payouts:1"})
class PayoutsTest {
  @FaultTest
  void paysForEachOrderOnce(Broker broker) {
    Orders.send(broker, 1, 4);
    try (var app = broker.application(Payouts::new)) {
      broker.flow("orders", "payouts").assertExactlyOnce();
    }
  }
}

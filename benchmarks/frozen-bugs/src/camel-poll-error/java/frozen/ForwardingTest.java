package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** camel#24687: after any error in its poll loop, a consumer skipped a record of each partition. */
@EmbeddedBroker(topics = {"orders:1", "forwarded:1"})
class ForwardingTest {
  @FaultTest
  void forwardsEachOrder(Broker broker) {
    Orders.send(broker, 1, 6);
    try (var app = broker.application(Forwarding::start)) {
      broker.flow("orders", "forwarded").assertAtLeastOnce();
      Orders.send(broker, 7, 12);
      broker.flow("orders", "forwarded").assertAtLeastOnce();
    }
  }
}

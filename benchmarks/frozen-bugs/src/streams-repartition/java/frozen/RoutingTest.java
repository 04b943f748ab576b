package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** KAFKA-17635: Streams purged records of a repartition topic that it had not committed. */
@EmbeddedBroker(topics = {"orders:1", "picks:1"})
class RoutingTest {
  @FaultTest
  void picksEachOrderOnce(Broker broker) {
    Orders.send(broker, 1, 4);
    try (var app = broker.application(Routing::new)) {
      broker.flow("orders", "picks").assertExactlyOnce();
    }
  }
}

package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** FLINK-31620: a checkpoint of a buffered upsert sink did not wait for the producer. */
@EmbeddedBroker(topics = {"orders:1", "statuses:1"})
class StatusesTest {
  @FaultTest
  void givesEachOrderAStatus(Broker broker) {
    try (var app = broker.application(Statuses::new)) {
      Orders.send(broker, 1, 3);
      broker.flow("orders", "statuses").assertAtLeastOnce();
      Orders.send(broker, 4, 6);
      broker.flow("orders", "statuses").assertAtLeastOnce();
    }
  }
}

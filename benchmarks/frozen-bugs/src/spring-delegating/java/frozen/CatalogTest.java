package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** spring-kafka#4545: a delegate that retried a batch did not hear of newly assigned partitions. */
@EmbeddedBroker(topics = {"orders:1", "descriptions:1"})
class CatalogTest {
  @FaultTest
  void describesEachOrder(Broker broker) {
    Runnable lookUp = () -> broker.step("catalog");
    Orders.send(broker, 1, 3);
    try (var app = broker.application(config -> new Catalog(config, lookUp))) {
      broker.flow("orders", "descriptions").assertAtLeastOnce();
      Orders.send(broker, 4, 6);
      broker.flow("orders", "descriptions").assertAtLeastOnce();
    }
  }
}

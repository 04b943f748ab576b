package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** micronaut-kafka#629: a retry skipped the records that its poll had from other partitions. */
@EmbeddedBroker(topics = {"orders:3", "picks:1"})
class PickingTest {
  @FaultTest
  void picksEachOrder(Broker broker) {
    check(broker, item -> broker.step("stock"));
  }

  static void check(Broker broker, Picking.Stock stock) {
    Orders.send(broker, 1, 6);
    try (var app = broker.application(config -> Picking.start(config, stock))) {
      broker.flow("orders", "picks").assertAtLeastOnce();
    }
  }
}

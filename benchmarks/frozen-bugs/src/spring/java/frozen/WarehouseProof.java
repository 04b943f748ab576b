package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "reservations:1"},
    skipIdleTime = true)
class WarehouseProof {
  @Test
  void withNoFault(Broker broker) {
    new WarehouseTest().reservesEachOrder(broker);
  }

  /** The group rebalances while two orders are in hand, so each is acknowledged twice. */
  @Test
  void withTheFault(Broker broker) {
    WarehouseTest.sendFirstOrders(broker);
    try (var app = broker.application(Warehouse::new)) {
      broker.topic("reservations").awaitRecords(1);
      broker.group("billing").forceRebalance();
      WarehouseTest.checkThenOrderAgain(broker);
    }
  }
}

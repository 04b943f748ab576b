package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/**
 * spring-kafka#4687: an acknowledgment from before a rebalance left the consumer paused for good.
 */
@EmbeddedBroker(topics = {"orders:1", "reservations:1"})
class WarehouseTest {
  @FaultTest
  void reservesEachOrder(Broker broker) {
    sendFirstOrders(broker);
    try (var app = broker.application(Warehouse::new)) {
      checkThenOrderAgain(broker);
    }
  }

  static void sendFirstOrders(Broker broker) {
    broker.topic("orders").send("order-1", "12");
    broker.topic("orders").send("order-2", "1");
    broker.topic("orders").send("order-3", "5");
  }

  static void checkThenOrderAgain(Broker broker) {
    broker.flow("orders", "reservations").assertAtLeastOnce();
    broker.topic("orders").send("order-4", "2");
    broker.flow("orders", "reservations").assertAtLeastOnce();
  }
}

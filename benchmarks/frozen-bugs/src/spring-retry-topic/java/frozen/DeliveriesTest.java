package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.function.UnaryOperator;

/** spring-kafka#2565: a partition that was resumed while it was unassigned stayed paused. */
@EmbeddedBroker(
    topics = {"orders:1", "orders-retry-0:1", "orders-retry-1:1", "orders-dlt:1", "deliveries:1"})
class DeliveriesTest {
  @FaultTest
  void booksOrGivesUpOnEachOrder(Broker broker) {
    UnaryOperator<String> courier =
        order -> {
          broker.step("courier");
          return "Monday";
        };
    try (var app = broker.application(config -> Deliveries.start(config, courier))) {
      orderAndCheck(broker);
    }
  }

  static void orderAndCheck(Broker broker) {
    Orders.send(broker, 1, 5);
    broker.flow("orders", "deliveries", "orders-dlt").assertAtLeastOnce();
  }
}

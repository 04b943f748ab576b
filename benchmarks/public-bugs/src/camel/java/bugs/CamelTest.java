package bugs;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;

@EmbeddedBroker(topics = {"orders:2", "invoices"})
class CamelTest {
  @RebalanceTest
  void commitsAutomatically(Broker broker) {
    Shop.order(broker, 0, 12);
    try (var app = Routes.start(broker, "", (order, shop) -> shop.bill(Routes.keyOf(order)))) {
      broker.flow("orders", "invoices").assertExactlyOnce();
    }
  }
}

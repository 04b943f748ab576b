package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.function.UnaryOperator;

/** spring-kafka#2208: a refused record did not come again if an interceptor had replaced it. */
@EmbeddedBroker(topics = {"orders:1", "stock:1"})
class StockingTest {
  @FaultTest
  void looksUpEachOrder(Broker broker) {
    check(broker, () -> broker.step("inventory"));
  }

  static void check(Broker broker, Runnable call) {
    UnaryOperator<String> inventory =
        item -> {
          call.run();
          return "12 of " + item;
        };
    Orders.send(broker, 1, 5);
    try (var app = broker.application(config -> new Stocking(config, inventory))) {
      broker.flow("orders", "stock").assertAtLeastOnce();
    }
  }
}

package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.function.UnaryOperator;

/** spring-kafka#1621: a transaction also committed the records that its listener had refused. */
@EmbeddedBroker(topics = {"orders:1", "taxes:1"})
class TaxesTest {
  @FaultTest
  void taxesEachOrderOnce(Broker broker) {
    UnaryOperator<String> rates =
        item -> {
          broker.step("rates");
          return "7%";
        };
    Orders.send(broker, 1, 5);
    try (var app = broker.application(config -> new Taxes(config, rates))) {
      check(broker);
    }
  }

  static void check(Broker broker) {
    broker.flow("orders", "taxes").assertExactlyOnce();
  }
}

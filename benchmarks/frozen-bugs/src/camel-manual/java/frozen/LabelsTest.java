package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.function.UnaryOperator;

/** CAMEL-18985: after a failed record, a route that commits by hand had its poll committed. */
@EmbeddedBroker(topics = {"orders:1", "labels:1"})
class LabelsTest {
  @FaultTest
  void labelsEachOrder(Broker broker) {
    check(
        broker,
        item -> {
          broker.step("printer");
          return "label for " + item;
        });
  }

  static void check(Broker broker, UnaryOperator<String> printer) {
    Orders.send(broker, 1, 5);
    try (var app = broker.application(config -> Labels.start(config, printer))) {
      broker.flow("orders", "labels").assertAtLeastOnce();
    }
  }
}

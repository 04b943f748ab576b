package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** CAMEL-23994: the commit of a batch also covered the records that waited for the next batch. */
@EmbeddedBroker(topics = {"orders:1", "archive:1"})
class ArchiveTest {
  @FaultTest
  void archivesEachOrder(Broker broker) {
    sendOrders(broker);
    try (var app = broker.application(Archive::start)) {
      check(broker);
    }
  }

  static void sendOrders(Broker broker) {
    var document = "tea ".repeat(750);
    for (int number = 1; number <= 600; number++) {
      broker.topic("orders").send("order-" + number, document);
    }
  }

  static void check(Broker broker) {
    broker.flow("orders", "archive").assertAtLeastOnce();
  }
}

package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** KAFKA-18943: as it gave up a task, Streams committed a transaction without its offsets. */
@EmbeddedBroker(topics = {"orders:2", "invoices:2"})
class BillingTest {
  @FaultTest
  void billsEachOrderOnce(Broker broker) {
    Orders.send(broker, 1, 4);
    try (var app = broker.application(Billing::new)) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
      Orders.send(broker, 5, 5);
      broker.flow("orders", "invoices").assertExactlyOnce();
    }
  }
}

package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** smallrye#2692: a transaction that failed to commit was not aborted, so no other could begin. */
@EmbeddedBroker(topics = {"orders:1", "invoices:1"})
class InvoicingTest {
  @FaultTest
  void billsEachOrderOnce(Broker broker) {
    Orders.send(broker, 1, 5);
    try (var app = broker.application(Invoicing::start)) {
      broker.flow("orders", "invoices").assertExactlyOnce();
    }
  }
}

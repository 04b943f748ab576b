package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "invoices:1"},
    skipIdleTime = true)
class InvoicingProof {
  @Test
  void withNoFault(Broker broker) {
    new InvoicingTest().billsEachOrderOnce(broker);
  }

  /** The consumer loses its place in the group just before the transaction sends its offsets. */
  @Test
  void withTheFault(Broker broker) {
    broker.group("billing").rebalanceBeforeNextCommit();
    new InvoicingTest().billsEachOrderOnce(broker);
  }
}

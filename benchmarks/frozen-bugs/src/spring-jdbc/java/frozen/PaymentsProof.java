package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.junit.EmbeddedBroker;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "receipts:1"},
    skipIdleTime = true)
class PaymentsProof {
  @Test
  void withNoFault(Broker broker) {
    new PaymentsTest().sendsAReceiptForEachOrder(broker);
  }

  /** The broker refuses the second receipt once, so its transaction cannot commit. */
  @Test
  void withTheFault(Broker broker) {
    broker
        .faults()
        .on(Api.PRODUCE)
        .topic("receipts")
        .skip(1)
        .failWith(ErrorCode.UNKNOWN_SERVER_ERROR);
    new PaymentsTest().sendsAReceiptForEachOrder(broker);
  }
}

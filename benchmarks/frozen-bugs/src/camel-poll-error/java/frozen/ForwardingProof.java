package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.junit.EmbeddedBroker;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "forwarded:1"},
    skipIdleTime = true)
class ForwardingProof {
  @Test
  void withNoFault(Broker broker) {
    new ForwardingTest().forwardsEachOrder(broker);
  }

  /** The broker has one bad read of its log, which makes one poll throw. */
  @Test
  void withTheFault(Broker broker) {
    broker.faults().on(Api.FETCH).topic("orders").failWith(ErrorCode.CORRUPT_MESSAGE);
    new ForwardingTest().forwardsEachOrder(broker);
  }
}

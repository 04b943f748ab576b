package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"payments:1", "statements:1"},
    skipIdleTime = true)
class LedgerProof {
  @Test
  void withNoFault(Broker broker) {
    new LedgerTest().keepsAnAccountInOrder(broker);
  }

  /** A write gets a retriable error while later ones are under way, so its retry comes last. */
  @Test
  void withTheFault(Broker broker) {
    broker.faults().on(Api.PRODUCE).skip(1).delay(Duration.ofSeconds(1));
    broker.faults().on(Api.PRODUCE).skip(1).failWith(ErrorCode.NOT_ENOUGH_REPLICAS);
    new LedgerTest().keepsAnAccountInOrder(broker);
  }
}

package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "refunds:1"},
    skipIdleTime = true)
class RefundsProof {
  @Test
  void withNoFault(Broker broker) {
    new RefundsTest().refundsEachOrderOnce(broker);
  }

  /** The third look-up of a price fails, so the transaction rolls back. */
  @Test
  void withTheFault(Broker broker) {
    var calls = new AtomicInteger();
    RefundsTest.check(
        broker,
        item -> {
          if (calls.incrementAndGet() == 3) {
            throw new IllegalStateException("The price service is down");
          }
          return "4.90";
        });
  }
}

package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:3", "picks:1"},
    skipIdleTime = true)
class PickingProof {
  @Test
  void withNoFault(Broker broker) {
    new PickingTest().picksEachOrder(broker);
  }

  /** The first call to the stock service fails. */
  @Test
  void withTheFault(Broker broker) {
    var calls = new AtomicInteger();
    PickingTest.check(
        broker,
        item -> {
          if (calls.incrementAndGet() == 1) {
            throw new IllegalStateException("The stock service is down");
          }
        });
  }
}

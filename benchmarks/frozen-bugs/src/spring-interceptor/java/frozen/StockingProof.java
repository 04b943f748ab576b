package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "stock:1"},
    skipIdleTime = true)
class StockingProof {
  @Test
  void withNoFault(Broker broker) {
    new StockingTest().looksUpEachOrder(broker);
  }

  /** The second call to the inventory fails. */
  @Test
  void withTheFault(Broker broker) {
    var calls = new AtomicInteger();
    StockingTest.check(
        broker,
        () -> {
          if (calls.incrementAndGet() == 2) {
            throw new IllegalStateException("The inventory is down");
          }
        });
  }
}

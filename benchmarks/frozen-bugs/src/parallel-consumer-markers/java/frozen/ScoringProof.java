package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "scores:1"},
    skipIdleTime = true)
class ScoringProof {
  @Test
  void withNoFault(Broker broker) {
    new ScoringTest().scoresEachOrder(broker);
  }

  /** The last order fails eight times, so it is unfinished when the others are committed. */
  @Test
  void withTheFault(Broker broker) {
    var calls = new AtomicInteger();
    ScoringTest.check(
        broker,
        order -> {
          if (order.equals("order-5") && calls.incrementAndGet() <= 8) {
            throw new IllegalStateException("The fraud service is down");
          }
          return "low";
        });
  }
}

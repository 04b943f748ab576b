package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "grades:1"},
    skipIdleTime = true)
class GradingProof {
  @Test
  void withNoFault(Broker broker) {
    new GradingTest().gradesEachOrder(broker);
  }

  /** The second call to the grader fails. */
  @Test
  void withTheFault(Broker broker) {
    var calls = new AtomicInteger();
    GradingTest.check(
        broker,
        () -> {
          if (calls.incrementAndGet() == 2) {
            throw new IllegalStateException("The grader is down");
          }
        });
  }
}

package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "labels:1"},
    skipIdleTime = true)
class LabelsProof {
  @Test
  void withNoFault(Broker broker) {
    new LabelsTest().labelsEachOrder(broker);
  }

  /** The first call to the printer fails. */
  @Test
  void withTheFault(Broker broker) {
    var calls = new AtomicInteger();
    LabelsTest.check(
        broker,
        item -> {
          if (calls.incrementAndGet() == 1) {
            throw new IllegalStateException("The printer is down");
          }
          return "label for " + item;
        });
  }
}

package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "reservations:1"},
    skipIdleTime = true)
class ReservingProof {
  @Test
  void withNoFault(Broker broker) {
    new ReservingTest().reservesEachOrder(broker);
  }

  /** The second call to the shelf service fails. */
  @Test
  void withTheFault(Broker broker) {
    var calls = new AtomicInteger();
    ReservingTest.check(
        broker,
        () -> {
          if (calls.incrementAndGet() == 2) {
            throw new IllegalStateException("The shelf service is down");
          }
        });
  }
}

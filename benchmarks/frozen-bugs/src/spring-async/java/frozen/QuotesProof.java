package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "quotes:1"},
    skipIdleTime = true)
class QuotesProof {
  @Test
  void withNoFault(Broker broker) {
    new QuotesTest().quotesEachOrder(broker);
  }

  /** The first call to the carrier fails. */
  @Test
  void withTheFault(Broker broker) {
    var calls = new AtomicInteger();
    QuotesTest.check(
        broker,
        order -> {
          if (calls.incrementAndGet() == 1) {
            throw new IllegalStateException("The carrier is down");
          }
          return "4.90";
        });
  }
}

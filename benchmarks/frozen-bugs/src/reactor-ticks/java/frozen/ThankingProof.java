package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "notes:1"},
    skipIdleTime = true)
class ThankingProof {
  @Test
  void withNoFault(Broker broker) {
    new ThankingTest().thanksForEachOrder(broker);
  }

  /** The broker is down for half an hour, and the application then has a minute to recover. */
  @Test
  void withTheFault(Broker broker) throws InterruptedException {
    try (var app = broker.application(Thanking::new)) {
      ThankingTest.orderAndCheck(broker, 1, 3);
      broker.node(0).stop();
      Thread.sleep(Duration.ofMinutes(30).toMillis());
      broker.node(0).start();
      Thread.sleep(Duration.ofMinutes(1).toMillis());
      ThankingTest.orderAndCheck(broker, 4, 6);
    }
  }
}

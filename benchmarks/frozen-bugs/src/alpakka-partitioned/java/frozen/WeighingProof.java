package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:2", "weights:2"},
    skipIdleTime = true)
class WeighingProof {
  @Test
  void withNoFault(Broker broker) {
    new WeighingTest().weighsEachOrder(broker);
  }

  /** Another member takes a partition for a while, and then leaves. */
  @Test
  void withTheFault(Broker broker) throws InterruptedException {
    Orders.send(broker, 1, 6);
    try (var app = broker.application(Weighing::new)) {
      broker.flow("orders", "weights").assertAtLeastOnce();
      var rival = broker.group("billing").addRival();
      Thread.sleep(Duration.ofSeconds(20).toMillis());
      rival.leave();
      Thread.sleep(Duration.ofSeconds(20).toMillis());
      Orders.send(broker, 7, 12);
      broker.flow("orders", "weights").assertAtLeastOnce();
    }
  }
}

package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "parcels:1"},
    skipIdleTime = true)
class WrappingProof {
  @Test
  void withNoFault(Broker broker) {
    new WrappingTest().wrapsEachOrder(broker);
  }

  /**
   * The service refuses the first order for a while, and the group rebalances. Later orders are
   * then committed past the first, which a crash loses.
   */
  @Test
  void withTheFault(Broker broker) throws InterruptedException {
    var refusing = new AtomicBoolean(true);
    Consumer<String> wrapper =
        order -> {
          if (refusing.get() && order.equals("order-1")) {
            throw new IllegalStateException("The wrapper is out of paper");
          }
        };
    Orders.send(broker, 1, 3);
    try (var app = broker.application(config -> new Wrapping(config, wrapper))) {
      broker.topic("parcels").awaitRecords(2);
      broker.group("billing").forceRebalance();
      Thread.sleep(Duration.ofSeconds(20).toMillis());
      Orders.send(broker, 4, 6);
      Thread.sleep(Duration.ofSeconds(20).toMillis());
      app.crash();
      refusing.set(false);
      app.restart();
      broker.flow("orders", "parcels").assertAtLeastOnce();
    }
  }
}

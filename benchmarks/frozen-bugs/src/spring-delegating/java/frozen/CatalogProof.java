package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "descriptions:1"},
    skipIdleTime = true)
class CatalogProof {
  @Test
  void withNoFault(Broker broker) {
    new CatalogTest().describesEachOrder(broker);
  }

  /** The catalog is down for a minute. In that time, more orders come and the group rebalances. */
  @Test
  void withTheFault(Broker broker) throws InterruptedException {
    var down = new AtomicBoolean(true);
    var failed = new CountDownLatch(1);
    Runnable lookUp =
        () -> {
          if (down.get()) {
            failed.countDown();
            throw new IllegalStateException("The catalog is down");
          }
        };
    Orders.send(broker, 1, 3);
    try (var app = broker.application(config -> new Catalog(config, lookUp))) {
      failed.await();
      Orders.send(broker, 4, 6);
      broker.group("billing").forceRebalance();
      Thread.sleep(Duration.ofMinutes(1).toMillis());
      down.set(false);
      broker.flow("orders", "descriptions").assertAtLeastOnce();
    }
  }
}

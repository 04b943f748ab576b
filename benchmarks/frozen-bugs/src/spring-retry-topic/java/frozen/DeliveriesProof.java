package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "orders-retry-0:1", "orders-retry-1:1", "orders-dlt:1", "deliveries:1"},
    skipIdleTime = true)
class DeliveriesProof {
  @Test
  void withNoFault(Broker broker) {
    new DeliveriesTest().booksOrGivesUpOnEachOrder(broker);
  }

  /** The first call to the courier fails, and its back-off ends during a slow rebalance. */
  @Test
  void withTheFault(Broker broker) {
    var calls = new AtomicInteger();
    UnaryOperator<String> courier =
        order -> {
          if (calls.incrementAndGet() == 1) {
            throw new IllegalStateException("The courier is down");
          }
          return "Monday";
        };
    try (var app = broker.application(config -> Deliveries.start(config, courier))) {
      var retries = broker.group("deliveries-retry-0");
      retries.awaitStable(1);
      // The member learns of the rebalance from this heartbeat, in the middle of the back-off.
      var heartbeats = broker.faults().on(Api.HEARTBEAT).group(retries.id());
      heartbeats.delay(Duration.ofMillis(700)).awaitHit();
      broker.faults().on(Api.JOIN_GROUP).group(retries.id()).delay(Duration.ofSeconds(5));
      retries.forceRebalance();
      DeliveriesTest.orderAndCheck(broker);
    }
  }
}

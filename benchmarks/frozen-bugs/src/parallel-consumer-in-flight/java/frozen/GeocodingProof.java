package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:2", "places:1"},
    skipIdleTime = true)
class GeocodingProof {
  private static final Duration LONG = Duration.ofMinutes(10);
  private static final int REBALANCES = 60;

  private volatile boolean slow = true;

  @Test
  void withNoFault(Broker broker) {
    new GeocodingTest().locatesEachOrder(broker);
  }

  /** The group rebalances again and again, as in a rolling deployment, while the maps are slow. */
  @Test
  void withTheFault(Broker broker) {
    Group billing = broker.group("billing");
    Orders.send(broker, 1, GeocodingTest.ORDERS);
    try (var app = broker.application(config -> Geocoding.start(config, this::locate))) {
      for (int rebalance = 0; rebalance < REBALANCES; rebalance++) {
        billing.awaitStable(1, LONG);
        LockSupport.parkNanos(Duration.ofSeconds(15).toNanos());
        billing.forceRebalance();
      }
      slow = false;
      billing.awaitCaughtUp(LONG);
      broker.flow("orders", "places").assertAtLeastOnce();
    }
  }

  private String locate(String order) {
    if (slow) {
      LockSupport.parkNanos(Duration.ofSeconds(30).toNanos());
    }
    return "Leeds";
  }
}

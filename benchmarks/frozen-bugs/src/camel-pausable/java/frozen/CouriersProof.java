package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "bookings:1"},
    skipIdleTime = true)
class CouriersProof {
  @Test
  void withNoFault(Broker broker) {
    new CouriersTest().booksEachOrder(broker);
  }

  /** The courier's service is down for 20 seconds, and three orders come in that time. */
  @Test
  void withTheFault(Broker broker) throws InterruptedException {
    var healthy = new AtomicBoolean(true);
    Orders.send(broker, 1, 3);
    try (var app = broker.application(config -> Couriers.start(config, healthy::get))) {
      broker.flow("orders", "bookings").assertAtLeastOnce();
      healthy.set(false);
      Orders.send(broker, 4, 6);
      Thread.sleep(Duration.ofSeconds(20).toMillis());
      healthy.set(true);
      broker.flow("orders", "bookings").assertAtLeastOnce();
    }
  }
}

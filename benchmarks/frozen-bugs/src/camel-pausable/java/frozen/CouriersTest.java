package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.function.BooleanSupplier;

/** CAMEL-20227: a pausable route went on polling while it was paused, and dropped what it got. */
@EmbeddedBroker(topics = {"orders:1", "bookings:1"})
class CouriersTest {
  @FaultTest
  void booksEachOrder(Broker broker) {
    Orders.send(broker, 1, 3);
    try (var app = broker.application(config -> Couriers.start(config, health(broker)))) {
      broker.flow("orders", "bookings").assertAtLeastOnce();
      Orders.send(broker, 4, 6);
      broker.flow("orders", "bookings").assertAtLeastOnce();
    }
  }

  private static BooleanSupplier health(Broker broker) {
    return () -> {
      try {
        broker.step("health");
        return true;
      } catch (IllegalStateException e) {
        return false;
      }
    };
  }
}

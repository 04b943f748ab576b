package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** parallel-consumer#547: work of a revoked partition counted as in flight for ever. */
@EmbeddedBroker(topics = {"orders:2", "places:1"})
class GeocodingTest {
  /** A backlog that keeps all of the library's threads busy. */
  static final int ORDERS = 200;

  @FaultTest
  void locatesEachOrder(Broker broker) {
    Orders.send(broker, 1, ORDERS);
    try (var app =
        broker.application(
            config ->
                Geocoding.start(
                    config,
                    order -> {
                      broker.step("maps");
                      return "Leeds";
                    }))) {
      broker.flow("orders", "places").assertAtLeastOnce();
    }
  }
}

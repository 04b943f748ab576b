package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import reactor.core.publisher.Mono;

/** micronaut-kafka#967: a reactive listener's failure was logged and committed, with no retry. */
@EmbeddedBroker(topics = {"orders:1", "reservations:1"})
class ReservingTest {
  @FaultTest
  void reservesEachOrder(Broker broker) {
    check(broker, () -> broker.step("shelves"));
  }

  static void check(Broker broker, Runnable call) {
    Reserving.Shelves shelves = item -> Mono.fromRunnable(call).thenReturn("shelf 7");
    Orders.send(broker, 1, 5);
    try (var app = broker.application(config -> Reserving.start(config, shelves))) {
      broker.flow("orders", "reservations").assertAtLeastOnce();
    }
  }
}

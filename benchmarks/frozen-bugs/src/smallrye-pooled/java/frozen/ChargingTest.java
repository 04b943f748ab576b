package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** smallrye#3407: a producer whose transaction had timed out went back to its pool, broken. */
@EmbeddedBroker(topics = {"orders:1", "charges:1"})
class ChargingTest {
  @FaultTest
  void chargesEachOrderOnce(Broker broker) {
    Orders.send(broker, 1, 3);
    try (var app = broker.application(Charging::start)) {
      broker.flow("orders", "charges").assertExactlyOnce();
      Orders.send(broker, 4, 6);
      broker.flow("orders", "charges").assertExactlyOnce();
    }
  }
}

package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** spring-kafka#3695: a record was acknowledged when its handler returned, even in manual mode. */
@EmbeddedBroker(topics = {"orders:1", "parcels:1"})
class PackingTest {
  @FaultTest
  void packsEachOrder(Broker broker) {
    Orders.send(broker, 1, 5);
    try (var app = broker.application(Packing::start)) {
      check(broker);
    }
  }

  static void check(Broker broker) {
    broker.flow("orders", "parcels").assertAtLeastOnce();
  }
}

package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** KAFKA-12983: a member that was evicted while it rejoined kept its partitions and positions. */
@EmbeddedBroker(topics = {"orders:2", "charges:2"})
class ChargingTest {
  @FaultTest
  void chargesEachOrderOnce(Broker broker) {
    try (var first = broker.application(Charging::new);
        var second = broker.application(Charging::new)) {
      order(broker, 1, 6);
      order(broker, 7, 12);
      order(broker, 13, 18);
    }
  }

  static void order(Broker broker, int first, int last) {
    Orders.send(broker, first, last);
    broker.flow("orders", "charges").assertExactlyOnce();
  }
}

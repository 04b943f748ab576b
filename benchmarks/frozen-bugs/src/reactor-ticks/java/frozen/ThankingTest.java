package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** reactor-kafka#29: in a long outage, a receiver's commit timer overflowed and silenced it. */
@EmbeddedBroker(topics = {"orders:1", "notes:1"})
class ThankingTest {
  @FaultTest
  void thanksForEachOrder(Broker broker) {
    try (var app = broker.application(Thanking::new)) {
      orderAndCheck(broker, 1, 3);
      orderAndCheck(broker, 4, 6);
    }
  }

  static void orderAndCheck(Broker broker, int first, int last) {
    Orders.send(broker, first, last);
    broker.flow("orders", "notes").assertAtLeastOnce();
    broker.group("billing").awaitCaughtUp();
  }
}

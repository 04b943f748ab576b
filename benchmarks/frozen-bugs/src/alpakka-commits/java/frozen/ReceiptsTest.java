package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.time.Duration;

/** alpakka-kafka#1123: a commit for a revoked partition set its offset back, and the lag stayed. */
@EmbeddedBroker(topics = {"orders:2", "receipts:2"})
class ReceiptsTest {
  @FaultTest
  void finishesEachOrder(Broker broker) {
    Orders.send(broker, 1, 4);
    try (var app = broker.application(Receipts::new)) {
      broker.flow("orders", "receipts").assertAtLeastOnce();
      orderAgainAndCheck(broker);
    }
  }

  static void orderAgainAndCheck(Broker broker) {
    Orders.send(broker, 5, 8);
    broker.flow("orders", "receipts").assertAtLeastOnce();
    broker.group("billing").awaitCaughtUp(Duration.ofMinutes(5));
  }
}

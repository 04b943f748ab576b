package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:2", "receipts:2"},
    skipIdleTime = true)
class ReceiptsProof {
  @Test
  void withNoFault(Broker broker) {
    new ReceiptsTest().finishesEachOrder(broker);
  }

  /**
   * A second instance takes a partition before the first has committed. The first one's commit is
   * slow, so it comes after that of the new owner.
   */
  @Test
  void withTheFault(Broker broker) {
    broker.faults().on(Api.OFFSET_COMMIT).delay(Duration.ofSeconds(5));
    Orders.send(broker, 1, 4);
    try (var first = broker.application(Receipts::new)) {
      broker.flow("orders", "receipts").assertAtLeastOnce();
      try (var second = broker.application(Receipts::new)) {
        broker.group("billing").awaitStable(2);
        ReceiptsTest.orderAgainAndCheck(broker);
      }
    }
  }
}

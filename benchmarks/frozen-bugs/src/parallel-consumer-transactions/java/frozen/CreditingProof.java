package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "credits:1"},
    skipIdleTime = true)
class CreditingProof {
  @Test
  void withNoFault(Broker broker) {
    new CreditingTest().creditsEachOrderOnce(broker);
  }

  /** The group rebalances just after a commit, while the next transaction holds three credits. */
  @Test
  void withTheFault(Broker broker) {
    try (var app = broker.application(Crediting::start)) {
      Orders.send(broker, 1, 3);
      broker.group("billing").awaitCaughtUp();
      Orders.send(broker, 4, 6);
      broker.topic("credits").includingUncommitted().awaitRecords(6);
      broker.group("billing").forceRebalance();
      broker.flow("orders", "credits").assertExactlyOnce();
    }
  }
}

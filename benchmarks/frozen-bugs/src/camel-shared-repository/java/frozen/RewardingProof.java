package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:2", "seen:1", "rewards:1"},
    skipIdleTime = true)
class RewardingProof {
  @Test
  void withNoFault(Broker broker) {
    new RewardingTest().rewardsNoOrderTwice(broker);
  }

  /** One instance crashes before it commits, and the other takes over its partition. */
  @Test
  void withTheFault(Broker broker) throws InterruptedException {
    try (var first = broker.application(Rewarding::start);
        var second = broker.application(Rewarding::start)) {
      broker.group("rewarding").awaitStable(2);
      Orders.send(broker, 1, 6);
      broker.topic("rewards").awaitRecords(6);
      first.crash();
      Thread.sleep(Duration.ofMinutes(1).toMillis());
      RewardingTest.check(broker);
    }
  }
}

package frozen;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** CAMEL-20682: once started, an idempotent repository did not learn what other instances saw. */
@EmbeddedBroker(topics = {"orders:2", "seen:1", "rewards:1"})
class RewardingTest {
  @FaultTest
  void rewardsNoOrderTwice(Broker broker) {
    try (var first = broker.application(Rewarding::start);
        var second = broker.application(Rewarding::start)) {
      broker.group("rewarding").awaitStable(2);
      Orders.send(broker, 1, 6);
      check(broker);
      Orders.send(broker, 5, 10);
      check(broker);
    }
  }

  /** An order counts as seen before its reward is written, so Camel promises at most one. */
  static void check(Broker broker) {
    broker.group("rewarding").awaitCaughtUp();
    var orders = broker.topic("rewards").records().stream().map(StoredRecord::keyAsString).toList();
    assertEquals(orders.stream().distinct().toList(), orders);
  }
}

package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:2", "invoices:2"},
    skipIdleTime = true)
class BillingProof {
  private static final Duration LONG = Duration.ofMinutes(3);

  @Test
  void withNoFault(Broker broker) {
    new BillingTest().billsEachOrderOnce(broker);
  }

  /**
   * An order comes while a second instance joins. The first instance hands over its idle task, and
   * is evicted before its next commit. Random process ids decide which task moves, so the story is
   * told twelve times.
   */
  @Test
  void withTheFault(Broker broker) {
    Group billing = broker.group("billing");
    Orders.send(broker, 1, 4);
    for (int number = 5; number < 17; number++) {
      try (var first = broker.application(Billing::new)) {
        billing.awaitStable(1, LONG);
        billing.awaitCaughtUp(LONG);
        Fault slowRebalance = broker.faults().on(Api.SYNC_GROUP).times(2).hold();
        try (var second = broker.application(Billing::new)) {
          slowRebalance.awaitHits(2, LONG);
          Fault eviction = billing.rebalanceBeforeNextCommit();
          Orders.send(broker, number, number);
          broker.topic("invoices").includingUncommitted().awaitRecord(hasKey("order-" + number));
          slowRebalance.remove();
          eviction.awaitHits(1, LONG);
          billing.awaitCaughtUp(LONG);
          broker.flow("orders", "invoices").assertExactlyOnce();
        }
      }
    }
  }

  private static Predicate<StoredRecord> hasKey(String key) {
    return record -> key.equals(record.keyAsString());
  }
}

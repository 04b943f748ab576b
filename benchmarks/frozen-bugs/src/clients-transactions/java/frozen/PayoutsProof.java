package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "payouts:1"},
    skipIdleTime = true)
class PayoutsProof {
  @Test
  void withNoFault(Broker broker) {
    new PayoutsTest().paysForEachOrderOnce(broker);
  }

  /**
   * A partition lacks replicas for about 90 s. The commit times out after 60 s, as the transaction
   * does, so the write fails for good while the producer closes.
   */
  @Test
  void withTheFault(Broker broker) {
    broker.faults().on(Api.PRODUCE).times(90).failWith(ErrorCode.NOT_ENOUGH_REPLICAS);
    Orders.send(broker, 1, 4);
    try (var app = broker.application(Payouts::new)) {
      broker.topic("payouts").awaitRecords(4, Duration.ofMinutes(15));
      broker.flow("orders", "payouts").assertExactlyOnce();
    }
  }
}

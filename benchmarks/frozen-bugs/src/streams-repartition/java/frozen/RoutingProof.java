package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "picks:1"},
    skipIdleTime = true)
class RoutingProof {
  private static final Duration LONG = Duration.ofMinutes(3);

  @Test
  void withNoFault(Broker broker) {
    new RoutingTest().picksEachOrderOnce(broker);
  }

  /**
   * A slow rebalance begins just as the orders reach the repartition topic. Streams processes them
   * meanwhile but cannot commit, so a purge falls due and the transaction times out.
   */
  @Test
  void withTheFault(Broker broker) {
    Fault slowCommit = broker.faults().on(Api.END_TXN).delay(Duration.ofSeconds(5));
    Orders.send(broker, 1, 4);
    try (var app = broker.application(Routing::new)) {
      slowCommit.awaitHits(1, LONG);
      broker.faults().on(Api.JOIN_GROUP).delay(Duration.ofSeconds(35));
      broker.group("billing").forceRebalance();
      broker.group("billing").awaitCaughtUp(LONG);
      broker.flow("orders", "picks").assertExactlyOnce();
    }
  }
}

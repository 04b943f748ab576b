package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:2", "charges:2"},
    skipIdleTime = true)
class ChargingProof {
  private static final Duration LONG = Duration.ofMinutes(10);

  @Test
  void withNoFault(Broker broker) {
    new ChargingTest().chargesEachOrderOnce(broker);
  }

  /**
   * One instance loses the network as it rejoins the group. The other takes its partition for the
   * second orders, and then the network heals.
   */
  @Test
  void withTheFault(Broker broker) {
    Group billing = broker.group("billing");
    try (var first = broker.application(Charging::new);
        var second = broker.application(Charging::new)) {
      billing.awaitStable(2, LONG);
      ChargingTest.order(broker, 1, 6);
      String victim = billing.awaitStable(2, LONG).get(0).clientId();
      Fault join = broker.faults().on(Api.JOIN_GROUP).clientId(victim).neverAnswer();
      billing.forceRebalance();
      join.awaitHit();
      Fault network = broker.faults().cutOff(victim);
      billing.awaitStable(1, LONG);
      Orders.send(broker, 7, 12);
      billing.awaitCaughtUp(LONG);
      network.remove();
      join.remove();
      billing.awaitStable(2, LONG);
      ChargingTest.order(broker, 13, 18);
    }
  }
}

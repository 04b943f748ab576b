package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "charges:1"},
    skipIdleTime = true)
class ChargingProof {
  @Test
  void withNoFault(Broker broker) {
    new ChargingTest().chargesEachOrderOnce(broker);
  }

  /** Each step of the first transaction is slow, so it times out before its commit arrives. */
  @Test
  void withTheFault(Broker broker) throws InterruptedException {
    var slow = Duration.ofSeconds(25);
    broker.faults().on(Api.PRODUCE).topic("charges").afterDoingTheWork().delay(slow);
    broker.faults().on(Api.TXN_OFFSET_COMMIT).delay(slow);
    broker.faults().on(Api.END_TXN).delay(slow);
    Orders.send(broker, 1, 3);
    try (var app = broker.application(Charging::start)) {
      Thread.sleep(Duration.ofMinutes(2).toMillis());
      Orders.send(broker, 4, 6);
      broker.flow("orders", "charges").assertExactlyOnce();
    }
  }
}

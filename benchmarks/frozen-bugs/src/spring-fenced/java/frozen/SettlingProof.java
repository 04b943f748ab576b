package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "settlements:1"},
    skipIdleTime = true)
class SettlingProof {
  @Test
  void withNoFault(Broker broker) {
    new SettlingTest().settlesEachOrderOnce(broker);
  }

  /** The coordinator ends no transaction for 90 seconds, so one times out and is fenced. */
  @Test
  void withTheFault(Broker broker) throws InterruptedException {
    Orders.send(broker, 1, 3);
    try (var app = broker.application(Settling::new)) {
      broker.flow("orders", "settlements").assertExactlyOnce();
      var ends = broker.faults().on(Api.END_TXN).untilRemoved();
      var fault = ends.failWith(ErrorCode.COORDINATOR_NOT_AVAILABLE);
      Orders.send(broker, 4, 6);
      Thread.sleep(Duration.ofSeconds(90).toMillis());
      fault.remove();
      Thread.sleep(Duration.ofMinutes(2).toMillis());
      broker.flow("orders", "settlements").assertExactlyOnce();
    }
  }
}

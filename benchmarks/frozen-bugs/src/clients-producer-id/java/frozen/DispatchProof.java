package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "dispatched:1"},
    skipIdleTime = true)
class DispatchProof {
  @Test
  void withNoFault(Broker broker) {
    new DispatchTest().dispatchesEachOrder(broker);
  }

  /** The producer's permission arrives just after its first request for an id. */
  @Test
  void withTheFault(Broker broker) {
    broker.faults().on(Api.INIT_PRODUCER_ID).failWith(ErrorCode.CLUSTER_AUTHORIZATION_FAILED);
    Orders.send(broker, 1, 4);
    try (var app = broker.application(Dispatch::new)) {
      broker.topic("dispatched").awaitRecords(4, Duration.ofMinutes(10));
      broker.flow("orders", "dispatched").assertAtLeastOnce();
    }
  }
}

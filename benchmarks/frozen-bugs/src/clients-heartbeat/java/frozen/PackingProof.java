package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "slips:1"},
    skipIdleTime = true)
class PackingProof {
  @Test
  void withNoFault(Broker broker) {
    new PackingTest().packsEachOrder(broker);
  }

  /** The first heartbeat reaches a node that is no longer the coordinator. */
  @Test
  void withTheFault(Broker broker) {
    broker.faults().on(Api.CONSUMER_GROUP_HEARTBEAT).failWith(ErrorCode.NOT_COORDINATOR);
    Orders.send(broker, 1, 4);
    try (var app = broker.application(Packing::new)) {
      broker.topic("slips").awaitRecords(4, Duration.ofMinutes(10));
      broker.flow("orders", "slips").assertAtLeastOnce();
    }
  }
}

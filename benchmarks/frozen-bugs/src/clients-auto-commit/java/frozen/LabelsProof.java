package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "labels:1"},
    skipIdleTime = true)
class LabelsProof {
  @Test
  void withNoFault(Broker broker) {
    new LabelsTest().labelsEachOrder(broker);
  }

  /** The first write is refused for longer than the commit interval, and then the process dies. */
  @Test
  void withTheFault(Broker broker) {
    Fault refused =
        broker.faults().on(Api.PRODUCE).untilRemoved().failWith(ErrorCode.NOT_ENOUGH_REPLICAS);
    Orders.send(broker, 1, 4);
    try (var app = broker.application(Labels::new)) {
      refused.awaitHits(15, Duration.ofMinutes(1));
      app.crash();
      refused.remove();
      app.restart();
      broker.flow("orders", "labels").assertAtLeastOnce();
    }
  }
}

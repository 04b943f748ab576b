package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "archive:1"},
    skipIdleTime = true)
class ArchivingProof {
  @Test
  void withNoFault(Broker broker) {
    new ArchivingTest().archivesEachOrder(broker);
  }

  /** The coordinator is not available when the consumer first asks for its offsets. */
  @Test
  void withTheFault(Broker broker) {
    broker.faults().on(Api.OFFSET_FETCH).failWith(ErrorCode.COORDINATOR_NOT_AVAILABLE);
    Orders.send(broker, 1, 4);
    try (var app = broker.application(Archiving::new)) {
      broker.topic("archive").awaitRecords(4, Duration.ofMinutes(10));
      broker.flow("orders", "archive").assertAtLeastOnce();
    }
  }
}

package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "archive:1"},
    skipIdleTime = true)
class ArchiveProof {
  @Test
  void withNoFault(Broker broker) {
    new ArchiveTest().archivesEachOrder(broker);
  }

  /** The application crashes once its first commit is stored. */
  @Test
  void withTheFault(Broker broker) {
    ArchiveTest.sendOrders(broker);
    var commit =
        broker.faults().on(Api.OFFSET_COMMIT).afterDoingTheWork().delay(Duration.ofSeconds(1));
    try (var app = broker.application(Archive::start)) {
      commit.awaitHit();
      app.crash();
      app.restart();
      ArchiveTest.check(broker);
    }
  }
}

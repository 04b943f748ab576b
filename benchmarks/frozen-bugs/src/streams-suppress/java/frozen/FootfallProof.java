package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@EmbeddedBroker(
    topics = {"visitors:1", "footfall:1"},
    skipIdleTime = true)
class FootfallProof {
  @Test
  void withNoFault(Broker broker, @TempDir Path disks) {
    new FootfallTest().emitsOneCountForEachMinute(broker, disks);
  }

  /** The application restarts when one window has closed and the next is open. */
  @Test
  void withTheFault(Broker broker, @TempDir Path disks) {
    Instant opening = FootfallTest.opening();
    try (var app = broker.application(config -> new Footfall(config, disks))) {
      FootfallTest.visitAt(broker, opening, 10, 30, 70);
      app.restart();
      FootfallTest.visitAt(broker, opening, 80, 100, 130);
      FootfallTest.assertCounts(broker);
    }
  }
}

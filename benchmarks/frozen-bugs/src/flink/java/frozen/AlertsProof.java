package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@EmbeddedBroker(
    topics = {"readings:2", "alerts:1"},
    skipIdleTime = true)
class AlertsProof {
  @Test
  void withNoFault(Broker broker, @TempDir Path checkpoints) {
    new AlertsTest().copiesEachReading(broker, checkpoints);
  }

  /** A partition gets its first readings while the job is down. */
  @Test
  void withTheFault(Broker broker, @TempDir Path checkpoints) {
    try (var app = broker.application(config -> new Alerts(config, checkpoints))) {
      AlertsTest.awaitFirstCheckpoint(broker);
      app.crash();
      AlertsTest.sendReadings(broker);
      app.restart();
      AlertsTest.readings(broker).assertAtLeastOnce();
    }
  }
}

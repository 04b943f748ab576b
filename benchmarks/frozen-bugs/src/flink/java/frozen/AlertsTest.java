package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Flow;
import dev.embeddedbroker.NewRecord;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.io.TempDir;

/** FLINK-28303: a checkpoint kept "latest" for a partition that had given no record yet. */
@EmbeddedBroker(topics = {"readings:2", "alerts:1"})
class AlertsTest {
  private static final int PROBES = 300;

  @FaultTest
  void copiesEachReading(Broker broker, @TempDir Path checkpoints) {
    try (var app = broker.application(config -> new Alerts(config, checkpoints))) {
      awaitFirstCheckpoint(broker);
      sendReadings(broker);
      readings(broker).assertAtLeastOnce();
    }
  }

  /** The job starts at the end, and promises nothing until a checkpoint has its partitions. */
  static void awaitFirstCheckpoint(Broker broker) {
    for (int probe = 0; broker.group("alerts").committedOffsets().isEmpty(); probe++) {
      if (probe == PROBES) {
        throw new AssertionError("The job has committed no checkpoint.");
      }
      broker.topic("readings").send(NewRecord.of("probe", "probe-" + probe).withPartition(0));
      LockSupport.parkNanos(Duration.ofSeconds(2).toNanos());
    }
  }

  static void sendReadings(Broker broker) {
    for (int sensor = 0; sensor < 4; sensor++) {
      broker
          .topic("readings")
          .send(NewRecord.of("sensor-" + sensor, "reading-" + sensor).withPartition(sensor % 2));
    }
  }

  static Flow readings(Broker broker) {
    return broker
        .flow("readings", "alerts")
        .matchedBy(StoredRecord::valueAsString, StoredRecord::valueAsString)
        .where(reading -> !"probe".equals(reading.keyAsString()));
  }
}

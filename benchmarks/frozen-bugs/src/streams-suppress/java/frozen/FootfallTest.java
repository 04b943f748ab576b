package frozen;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.NewRecord;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** KAFKA-7895: a restored suppression buffer emitted the results of windows that were open. */
@EmbeddedBroker(topics = {"visitors:1", "footfall:1"})
class FootfallTest {
  private static final Duration LONG = Duration.ofMinutes(5);

  @FaultTest
  void emitsOneCountForEachMinute(Broker broker, @TempDir Path disks) {
    try (var app = broker.application(config -> new Footfall(config, disks))) {
      visitAt(broker, opening(), 10, 30, 70, 80, 100, 130);
      assertCounts(broker);
    }
  }

  static Instant opening() {
    return Instant.now().truncatedTo(ChronoUnit.MINUTES).minus(5, ChronoUnit.MINUTES);
  }

  /** Visitors come one at a time, so many seconds after the opening. */
  static void visitAt(Broker broker, Instant opening, int... seconds) {
    for (int second : seconds) {
      long time = opening.plusSeconds(second).toEpochMilli();
      broker.topic("visitors").send(NewRecord.of("tea shop", "visitor").withTimestamp(time));
      broker.group("billing").awaitCaughtUp(LONG);
    }
  }

  static void assertCounts(Broker broker) {
    List<StoredRecord> counts = broker.topic("footfall").awaitRecords(2, LONG);
    assertEquals(List.of("2", "3"), counts.stream().map(StoredRecord::valueAsString).toList());
  }
}

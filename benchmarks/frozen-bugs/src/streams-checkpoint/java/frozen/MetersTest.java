package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Flow;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** KAFKA-16017: a task that closed while it restored a wiped store marked the store as complete. */
@EmbeddedBroker(topics = {"pulses:1", "totals:1"})
class MetersTest {
  @FaultTest
  void countsEachPulseOnce(Broker broker, @TempDir Path volumes) {
    try (var app = broker.application(config -> new Meters(config, volumes))) {
      for (int pulse = 1; pulse <= 3; pulse++) {
        sendPulses(broker, pulse);
        totals(broker).assertExactlyOnce();
      }
    }
  }

  /** A pulse's value is its number, which is the total that must come out for it. */
  static void sendPulses(Broker broker, int pulse) {
    for (String meter : List.of("gas", "water")) {
      broker.topic("pulses").send(meter, Integer.toString(pulse));
    }
  }

  static Flow totals(Broker broker) {
    return broker.flow("pulses", "totals").matchedBy(MetersTest::id, MetersTest::id);
  }

  private static String id(StoredRecord record) {
    return record.keyAsString() + " " + record.valueAsString();
  }
}

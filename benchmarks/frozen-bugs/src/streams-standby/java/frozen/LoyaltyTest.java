package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** KAFKA-14172: a task that had been a standby in between read old values from its cache. */
@EmbeddedBroker(topics = {"visits:2", "stamps:2"})
class LoyaltyTest {
  @FaultTest
  void countsEachVisitOnce(Broker broker, @TempDir Path disks) {
    try (var app = broker.application(config -> new Loyalty(config, disks))) {
      for (int visit = 1; visit <= 3; visit++) {
        everyoneVisits(broker, visit);
      }
    }
  }

  /** A visit's value is its number, which is the count that must come out for it. */
  static void everyoneVisits(Broker broker, int visit) {
    for (String customer : List.of("ada", "bob", "cleo", "dan")) {
      broker.topic("visits").send(customer, Integer.toString(visit));
    }
    broker.flow("visits", "stamps").matchedBy(LoyaltyTest::id, LoyaltyTest::id).assertExactlyOnce();
  }

  private static String id(StoredRecord record) {
    return record.keyAsString() + " " + record.valueAsString();
  }
}

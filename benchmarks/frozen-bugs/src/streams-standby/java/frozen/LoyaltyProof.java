package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@EmbeddedBroker(
    topics = {"visits:2", "stamps:2"},
    skipIdleTime = true)
class LoyaltyProof {
  private static final Duration LONG = Duration.ofMinutes(3);

  @Test
  void withNoFault(Broker broker, @TempDir Path disks) {
    new LoyaltyTest().countsEachVisitOnce(broker, disks);
  }

  /** A second instance takes a task for the second visits, and is gone before the third. */
  @Test
  void withTheFault(Broker broker, @TempDir Path disks) {
    Group billing = broker.group("billing");
    try (var first = broker.application(config -> new Loyalty(config, disks))) {
      LoyaltyTest.everyoneVisits(broker, 1);
      try (var second = broker.application(config -> new Loyalty(config, disks))) {
        billing.awaitStable(2, LONG);
        broker.awaitIdle(LONG);
        LoyaltyTest.everyoneVisits(broker, 2);
      }
      billing.awaitStable(1, LONG);
      LoyaltyTest.everyoneVisits(broker, 3);
    }
  }
}

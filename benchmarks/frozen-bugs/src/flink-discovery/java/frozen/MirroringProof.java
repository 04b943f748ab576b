package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"clicks:2", "copies:1"},
    skipIdleTime = true)
class MirroringProof {
  @Test
  void withNoFault(Broker broker) {
    new MirroringTest().copiesEachClick(broker);
  }

  /** An operator adds partitions to the input while the job runs. */
  @Test
  void withTheFault(Broker broker) {
    try (var app = broker.application(Mirroring::new)) {
      MirroringTest.sendClicks(broker, 1, 6);
      MirroringTest.assertCopied(broker);
      broker.topic("clicks").addPartitions(2);
      MirroringTest.sendClicks(broker, 7, 12);
      // The source is documented to look for partitions every 5 minutes.
      LockSupport.parkNanos(Duration.ofMinutes(11).toNanos());
      MirroringTest.assertCopied(broker);
    }
  }
}

package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@EmbeddedBroker(
    topics = {"orders:1", "screened:1"},
    skipIdleTime = true)
class ScreeningProof {
  @Test
  void withNoFault(Broker broker, @TempDir Path disks) {
    new ScreeningTest().screensEachOrder(broker, disks);
  }

  /** The second fraud check fails, once. */
  @Test
  void withTheFault(Broker broker, @TempDir Path disks) {
    Orders.send(broker, 1, 4);
    var checks = new AtomicInteger();
    Runnable fraudCheck =
        () -> {
          if (checks.incrementAndGet() == 2) {
            throw new IllegalStateException("The fraud service is not ready.");
          }
        };
    try (var app = broker.application(config -> new Screening(config, disks, fraudCheck))) {
      // The thread that failed stays in the group until its session ends.
      broker.topic("screened").awaitRecords(4, Duration.ofMinutes(5));
      broker.flow("orders", "screened").assertAtLeastOnce();
    }
  }
}

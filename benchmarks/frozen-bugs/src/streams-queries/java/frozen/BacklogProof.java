package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@EmbeddedBroker(
    topics = {"orders:1", "reports:1"},
    skipIdleTime = true)
class BacklogProof {
  @Test
  void withNoFault(Broker broker, @TempDir Path disks) {
    new BacklogTest().reportsEachOrder(broker, disks);
  }

  /** The second stock check fails, once. */
  @Test
  void withTheFault(Broker broker, @TempDir Path disks) {
    Orders.send(broker, 1, 4);
    var checks = new AtomicInteger();
    Runnable stockCheck =
        () -> {
          if (checks.incrementAndGet() == 2) {
            throw new RuntimeException("The stock service did not answer.");
          }
        };
    try (var app = broker.application(config -> new Backlog(config, disks, stockCheck))) {
      // The thread that failed stays in the group until its session ends.
      broker.topic("reports").awaitRecords(4, Duration.ofMinutes(5));
      broker.flow("orders", "reports").assertAtLeastOnce();
    }
  }
}

package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** KAFKA-13096: queries never found the stores of a thread that had replaced a failed one. */
@EmbeddedBroker(topics = {"orders:1", "reports:1"})
class BacklogTest {
  @FaultTest
  void reportsEachOrder(Broker broker, @TempDir Path disks) {
    Orders.send(broker, 1, 4);
    Runnable stockCheck = () -> broker.step("stock check");
    try (var app = broker.application(config -> new Backlog(config, disks, stockCheck))) {
      broker.flow("orders", "reports").assertAtLeastOnce();
    }
  }
}

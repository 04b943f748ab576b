package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** KAFKA-12887, reverted: some exceptions bypassed the user's handler and ended the client. */
@EmbeddedBroker(topics = {"orders:1", "screened:1"})
class ScreeningTest {
  @FaultTest
  void screensEachOrder(Broker broker, @TempDir Path disks) {
    Orders.send(broker, 1, 4);
    Runnable fraudCheck = () -> broker.step("fraud check");
    try (var app = broker.application(config -> new Screening(config, disks, fraudCheck))) {
      broker.flow("orders", "screened").assertAtLeastOnce();
    }
  }
}

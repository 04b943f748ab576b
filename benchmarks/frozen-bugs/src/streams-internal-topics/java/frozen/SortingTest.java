package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** KAFKA-14128: a time-out on an internal topic ended the client, and was not retried. */
@EmbeddedBroker(topics = {"orders:2", "parcels:2"})
class SortingTest {
  @FaultTest
  void packsEachOrder(Broker broker, @TempDir Path disks) {
    Orders.send(broker, 1, 4);
    try (var app = broker.application(config -> new Sorting(config, disks))) {
      broker.flow("orders", "parcels").assertAtLeastOnce();
    }
  }
}

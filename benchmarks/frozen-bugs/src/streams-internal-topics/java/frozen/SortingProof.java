package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@EmbeddedBroker(
    topics = {"orders:2", "parcels:2"},
    skipIdleTime = true)
class SortingProof {
  @Test
  void withNoFault(Broker broker, @TempDir Path disks) {
    new SortingTest().packsEachOrder(broker, disks);
  }

  /** Two requests to create the repartition topic get no answer, which uses up the call's 60 s. */
  @Test
  void withTheFault(Broker broker, @TempDir Path disks) {
    broker.faults().on(Api.CREATE_TOPICS).times(2).neverAnswer();
    Orders.send(broker, 1, 4);
    try (var app = broker.application(config -> new Sorting(config, disks))) {
      broker.topic("parcels").awaitRecords(4, Duration.ofMinutes(5));
      broker.flow("orders", "parcels").assertAtLeastOnce();
    }
  }
}

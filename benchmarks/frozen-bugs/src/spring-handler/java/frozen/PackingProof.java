package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "parcels:1"},
    skipIdleTime = true)
class PackingProof {
  @Test
  void withNoFault(Broker broker) {
    new PackingTest().packsEachOrder(broker);
  }

  /** The second parcel is lost on its way, and the application crashes after its first commit. */
  @Test
  void withTheFault(Broker broker) {
    Orders.send(broker, 1, 5);
    var write = broker.faults().on(Api.PRODUCE).topic("parcels").skip(1).neverAnswer();
    var commit =
        broker.faults().on(Api.OFFSET_COMMIT).afterDoingTheWork().delay(Duration.ofSeconds(1));
    try (var app = broker.application(Packing::start)) {
      write.awaitHit();
      commit.awaitHit();
      app.crash();
      app.restart();
      PackingTest.check(broker);
    }
  }
}

package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@EmbeddedBroker(
    topics = {"orders:1", "declarations:1"},
    skipIdleTime = true)
class CustomsProof {
  @Test
  void withNoFault(Broker broker) throws IOException {
    new CustomsTest().declaresEachOrder(broker);
  }

  /** The application crashes while it waits for the fourth declaration, which is lost. */
  @Test
  void withTheFault(Broker broker, @TempDir Path folder) {
    var offsets = folder.resolve("customs.offsets");
    try (var app = broker.application(config -> Customs.start(config, offsets))) {
      CustomsTest.orderAndCheck(broker, 1, 3);
      var write = broker.faults().on(Api.PRODUCE).topic("declarations").neverAnswer();
      Orders.send(broker, 4, 6);
      write.awaitHit();
      app.crash();
      app.restart();
      CustomsTest.check(broker);
    }
  }
}

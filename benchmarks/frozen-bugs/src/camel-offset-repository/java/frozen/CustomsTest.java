package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.io.IOException;
import java.nio.file.Files;

/** camel#24685: a consumer that resumed from its offset repository skipped one record. */
@EmbeddedBroker(topics = {"orders:1", "declarations:1"})
class CustomsTest {
  @FaultTest
  void declaresEachOrder(Broker broker) throws IOException {
    var offsets = Files.createTempFile("customs", ".offsets");
    try (var app = broker.application(config -> Customs.start(config, offsets))) {
      orderAndCheck(broker, 1, 3);
      orderAndCheck(broker, 4, 6);
    } finally {
      Files.delete(offsets);
    }
  }

  static void orderAndCheck(Broker broker, int first, int last) {
    Orders.send(broker, first, last);
    check(broker);
  }

  static void check(Broker broker) {
    broker.flow("orders", "declarations").assertAtLeastOnce();
    broker.group("customs").awaitCaughtUp();
  }
}

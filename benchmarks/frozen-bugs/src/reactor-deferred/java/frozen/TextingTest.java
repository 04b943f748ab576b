package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** reactor-kafka#304: after commits had failed, a receiver that defers them made no more. */
@EmbeddedBroker(topics = {"orders:1", "texts:1"})
class TextingTest {
  @FaultTest
  void textsAndCommitsEachOrder(Broker broker) {
    Orders.send(broker, 1, 12);
    try (var app = broker.application(Texting::new)) {
      broker.flow("orders", "texts").assertAtLeastOnce();
      broker.group("billing").awaitCaughtUp();
    }
  }
}

package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** KAFKA-13488: a producer ignored the leader of a topic that was deleted and created again. */
@EmbeddedBroker(
    nodes = 3,
    config = "auto.create.topics.enable=false",
    topics = {"orders:1", "notices:1"})
class NotifyingTest {
  @FaultTest
  void announcesEachOrder(Broker broker) {
    try (var app = broker.application(Notifying::new)) {
      for (int first = 1; first <= 7; first += 3) {
        Orders.send(broker, first, first + 2);
        assertAnnouncedFrom(broker, first);
      }
    }
  }

  /** The application does not promise that Kafka keeps the notices of earlier orders. */
  static void assertAnnouncedFrom(Broker broker, int first) {
    broker
        .flow("orders", "notices")
        .where(order -> order.offset() >= first - 1)
        .assertAtLeastOnce();
  }
}

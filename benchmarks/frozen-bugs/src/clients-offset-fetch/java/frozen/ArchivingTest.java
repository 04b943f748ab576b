package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** KAFKA-17279: a retriable error in fetching the committed offsets was thrown from poll. */
@EmbeddedBroker(topics = {"orders:1", "archive:1"})
class ArchivingTest {
  @FaultTest
  void archivesEachOrder(Broker broker) {
    Orders.send(broker, 1, 4);
    try (var app = broker.application(Archiving::new)) {
      broker.flow("orders", "archive").assertAtLeastOnce();
    }
  }
}

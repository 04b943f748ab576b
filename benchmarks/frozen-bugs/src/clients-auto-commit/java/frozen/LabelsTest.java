package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** KAFKA-18641: the new consumer automatically committed records that were still in process. */
@EmbeddedBroker(topics = {"orders:1", "labels:1"})
class LabelsTest {
  @FaultTest
  void labelsEachOrder(Broker broker) {
    Orders.send(broker, 1, 4);
    try (var app = broker.application(Labels::new)) {
      broker.flow("orders", "labels").assertAtLeastOnce();
    }
  }
}

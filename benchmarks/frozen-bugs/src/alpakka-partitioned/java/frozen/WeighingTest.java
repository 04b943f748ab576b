package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** alpakka-kafka#517: a partitioned source did not read a partition that came back to it. */
@EmbeddedBroker(topics = {"orders:2", "weights:2"})
class WeighingTest {
  @FaultTest
  void weighsEachOrder(Broker broker) {
    Orders.send(broker, 1, 6);
    try (var app = broker.application(Weighing::new)) {
      broker.flow("orders", "weights").assertAtLeastOnce();
      Orders.send(broker, 7, 12);
      broker.flow("orders", "weights").assertAtLeastOnce();
    }
  }
}

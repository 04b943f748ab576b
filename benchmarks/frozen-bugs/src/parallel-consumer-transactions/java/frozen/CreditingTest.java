package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** parallel-consumer#362: a revoked partition's finished work was forgotten before its commit. */
@EmbeddedBroker(topics = {"orders:1", "credits:1"})
class CreditingTest {
  @FaultTest
  void creditsEachOrderOnce(Broker broker) {
    try (var app = broker.application(Crediting::start)) {
      Orders.send(broker, 1, 3);
      broker.flow("orders", "credits").assertExactlyOnce();
      Orders.send(broker, 4, 6);
      broker.flow("orders", "credits").assertExactlyOnce();
    }
  }
}

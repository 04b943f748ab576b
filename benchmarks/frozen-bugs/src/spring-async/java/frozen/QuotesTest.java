package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.function.UnaryOperator;

/** spring-kafka#3618: an async listener's failure was committed, and no error handler saw it. */
@EmbeddedBroker(topics = {"orders:1", "quotes:1"})
class QuotesTest {
  @FaultTest
  void quotesEachOrder(Broker broker) {
    check(
        broker,
        order -> {
          broker.step("carrier");
          return "4.90";
        });
  }

  static void check(Broker broker, UnaryOperator<String> carrier) {
    Orders.send(broker, 1, 5);
    try (var app = broker.application(config -> Quotes.start(config, carrier))) {
      broker.flow("orders", "quotes").assertAtLeastOnce();
    }
  }
}

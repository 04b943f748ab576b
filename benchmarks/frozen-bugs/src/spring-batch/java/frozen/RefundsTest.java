package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.function.UnaryOperator;

/** spring-kafka#4439: a listener of ConsumerRecords did not get a rolled-back batch again. */
@EmbeddedBroker(topics = {"orders:1", "refunds:1"})
class RefundsTest {
  @FaultTest
  void refundsEachOrderOnce(Broker broker) {
    check(
        broker,
        item -> {
          broker.step("prices");
          return "4.90";
        });
  }

  static void check(Broker broker, UnaryOperator<String> prices) {
    Orders.send(broker, 1, 5);
    try (var app = broker.application(config -> Refunds.start(config, prices))) {
      broker.flow("orders", "refunds").assertExactlyOnce();
    }
  }
}

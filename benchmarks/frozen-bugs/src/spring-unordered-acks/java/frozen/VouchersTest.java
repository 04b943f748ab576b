package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.function.UnaryOperator;

/** spring-kafka#4332: acknowledgements that came out of order paused the consumer for good. */
@EmbeddedBroker(topics = {"orders:1", "vouchers:1"})
class VouchersTest {
  @FaultTest
  void issuesAVoucherForEachOrder(Broker broker) {
    check(
        broker,
        order -> {
          broker.step("codes");
          return "TEA10";
        });
  }

  static void check(Broker broker, UnaryOperator<String> codes) {
    Orders.send(broker, 1, 5);
    try (var app = broker.application(config -> new Vouchers(config, codes))) {
      broker.flow("orders", "vouchers").assertAtLeastOnce();
      Orders.send(broker, 6, 10);
      broker.flow("orders", "vouchers").assertAtLeastOnce();
    }
  }
}

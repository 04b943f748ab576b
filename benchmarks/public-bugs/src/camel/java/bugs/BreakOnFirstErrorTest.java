package bugs;

import dev.embeddedbroker.Application;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.camel.component.kafka.consumer.KafkaManualCommit;

class BreakOnFirstErrorTest {
  @RebalanceTest
  @EmbeddedBroker(topics = {"orders", "invoices"})
  void billsOnePartitionOnce(Broker broker) {
    Shop.order(broker, 0, 6);
    try (var app = start(broker)) {
      broker.group(Shop.GROUP).awaitCaughtUp();
      Shop.order(broker, 6, 12);
      broker.flow("orders", "invoices").assertExactlyOnce();
    }
  }

  @FaultTest
  @EmbeddedBroker(topics = {"orders:2", "invoices"})
  void billsTwoPartitions(Broker broker) {
    Shop.order(broker, 0, 8);
    try (var app = start(broker)) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }

  private static Application start(Broker broker) {
    return Routes.start(
        broker,
        "&breakOnFirstError=true&autoCommitEnable=false&allowManualCommit=true",
        (order, shop) -> {
          broker.step("price");
          shop.bill(Routes.keyOf(order));
          order.getIn().getHeader(KafkaConstants.MANUAL_COMMIT, KafkaManualCommit.class).commit();
        });
  }
}

package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** KAFKA-12951: a global table's restoration did not end if only a transaction marker was left. */
@EmbeddedBroker(topics = {"price-changes:1", "prices:1", "orders:1", "invoices:1"})
class PricingTest {
  @FaultTest
  void billsEachOrderOnce(Broker broker, @TempDir Path volumes) {
    broker.topic("price-changes").send("tea", "3.50");
    Orders.send(broker, 1, 2);
    try (var app = broker.application(config -> new Pricing(config, volumes))) {
      broker.flow("price-changes", "prices").assertAtLeastOnce();
      Orders.send(broker, 3, 4);
      broker.flow("orders", "invoices").assertExactlyOnce();
    }
  }
}

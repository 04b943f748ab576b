package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@EmbeddedBroker(
    topics = {"price-changes:1", "prices:1", "orders:1", "invoices:1"},
    skipIdleTime = true)
class PricingProof {
  @Test
  void withNoFault(Broker broker, @TempDir Path volumes) {
    new PricingTest().billsEachOrderOnce(broker, volumes);
  }

  /** The application restarts on its old state, with the last price in its table. */
  @Test
  void withTheFault(Broker broker, @TempDir Path volumes) {
    broker.topic("price-changes").send("tea", "3.50");
    Orders.send(broker, 1, 2);
    try (var app = broker.application(config -> new Pricing(config, volumes))) {
      broker.flow("price-changes", "prices").assertAtLeastOnce();
      broker.awaitIdle();
      app.restart();
      Orders.send(broker, 3, 4);
      // The instance that closed stays in the group until its session ends.
      broker.topic("invoices").awaitRecords(4, Duration.ofMinutes(2));
      broker.flow("orders", "invoices").assertExactlyOnce();
    }
  }
}

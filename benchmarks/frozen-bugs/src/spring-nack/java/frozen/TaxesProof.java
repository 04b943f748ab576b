package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "taxes:1"},
    skipIdleTime = true)
class TaxesProof {
  @Test
  void withNoFault(Broker broker) {
    new TaxesTest().taxesEachOrderOnce(broker);
  }

  /** The third look-up of a rate fails, and the application crashes once that batch commits. */
  @Test
  void withTheFault(Broker broker) {
    var calls = new AtomicInteger();
    UnaryOperator<String> rates =
        item -> {
          if (calls.incrementAndGet() == 3) {
            throw new IllegalStateException("The rate service is down");
          }
          return "7%";
        };
    Orders.send(broker, 1, 5);
    var commit = broker.faults().on(Api.END_TXN).afterDoingTheWork().delay(Duration.ofSeconds(1));
    try (var app = broker.application(config -> new Taxes(config, rates))) {
      commit.awaitHit();
      app.crash();
      app.restart();
      TaxesTest.check(broker);
    }
  }
}

package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "refunds:1"},
    skipIdleTime = true)
class RefundsProof {
  @Test
  void withNoFault(Broker broker) {
    new RefundsTest().refundsEachOrderOnce(broker);
  }

  /** The output topic is missing from the metadata for 70 s, and a send waits for only 60 s. */
  @Test
  void withTheFault(Broker broker) {
    Fault unknown =
        broker
            .faults()
            .on(Api.METADATA)
            .topic("refunds")
            .untilRemoved()
            .failWith(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
    Orders.send(broker, 1, 4);
    try (var app = broker.application(Refunds::new)) {
      unknown.awaitHit();
      CompletableFuture.runAsync(
              unknown::remove, CompletableFuture.delayedExecutor(70, TimeUnit.SECONDS))
          .join();
      broker.group("billing").awaitCaughtUp(Duration.ofMinutes(3));
      broker.flow("orders", "refunds").assertExactlyOnce();
    }
  }
}

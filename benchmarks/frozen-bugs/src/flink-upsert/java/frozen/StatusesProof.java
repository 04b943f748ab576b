package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "statuses:1"},
    skipIdleTime = true)
class StatusesProof {
  @Test
  void withNoFault(Broker broker) {
    new StatusesTest().givesEachOrderAStatus(broker);
  }

  /** The output refuses writes until a checkpoint is due, and then the process is killed. */
  @Test
  void withTheFault(Broker broker) {
    try (var app = broker.application(Statuses::new)) {
      Orders.send(broker, 1, 3);
      broker.flow("orders", "statuses").assertAtLeastOnce();
      Fault outage =
          broker
              .faults()
              .on(Api.PRODUCE)
              .topic("statuses")
              .untilRemoved()
              .failWith(ErrorCode.NOT_ENOUGH_REPLICAS);
      Orders.send(broker, 4, 6);
      outage.awaitHit();
      LockSupport.parkNanos(Duration.ofSeconds(25).toNanos());
      app.crash();
      outage.remove();
      app.restart();
      broker.flow("orders", "statuses").assertAtLeastOnce();
    }
  }
}

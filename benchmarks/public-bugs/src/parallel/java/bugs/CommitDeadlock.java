package bugs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Fails on release 0.5.3.3. A revocation commits on the poll thread while the control thread
 * commits too, and each holds one of the two locks that both need. Five minutes later one gives up,
 * and the library shuts down. It is publicly known, as parallel-consumer#803.
 */
@EmbeddedBroker(topics = {"orders:2", "invoices"})
class CommitDeadlock {
  @FaultTest(replay = "rival before write:invoices#1, then stall:6s before write:invoices#10")
  void outlivesARebalance(Broker broker) {
    AtomicInteger starts = new AtomicInteger();
    Shop.order(broker, 0, 40);
    try (var app =
        broker.application(
            address -> {
              starts.incrementAndGet();
              return ParallelConsumerTest.startInTransactions(address);
            })) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
    assertEquals(1, starts.get(), "The library shut down and was started again");
  }
}

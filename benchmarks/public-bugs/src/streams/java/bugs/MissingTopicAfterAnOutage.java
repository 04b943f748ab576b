package bugs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Fails on release 4.4.0. A consumer that reaches no node forgets its metadata. A leader that waits
 * for fresh metadata takes that for the update, so Streams takes its source topic for missing, and
 * shuts down. We know of no public report.
 */
@EmbeddedBroker(topics = {"orders:2", "invoices"})
class MissingTopicAfterAnOutage {
  @FaultTest(replay = "outage:2s after read:orders#1", runs = 200)
  void outlivesAShortOutage(Broker broker) {
    AtomicInteger starts = new AtomicInteger();
    Shop.order(broker, 0, 3);
    try (var app =
        broker.application(
            address -> {
              starts.incrementAndGet();
              return StreamsTest.startStreams(
                  broker, builder -> builder.stream("orders").to("invoices"));
            })) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
    assertEquals(1, starts.get(), "Streams shut down and was started again");
  }
}

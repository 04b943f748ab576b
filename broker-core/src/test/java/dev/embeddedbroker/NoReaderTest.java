package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Nothing has been shown while the records that the test sent have had no reader. */
class NoReaderTest {
  private static final String NO_READER = "sent to \"orders\" have had no reader";

  @Test
  void waitsOutlastAnApplicationThatConnectsLate() {
    try (Broker broker = start(Duration.ofSeconds(20));
        var app = new Assigned(broker, 2000, value -> value)) {
      broker.topic("orders").send("42", "tea");
      assertThatThrownBy(broker.topic("invoices")::assertStaysEmpty)
          .hasMessageContaining("got 1 record(s)");
    }
  }

  @Test
  void awaitIdleOutlastsItWhoeverSentTheRecords() {
    try (Broker broker = start(Duration.ofSeconds(20));
        var app = new Assigned(broker, 2000, value -> value)) {
      Clients.send(broker, "orders", "tea");
      broker.awaitIdle();
      assertThat(broker.topic("invoices").records()).hasSize(1);
    }
  }

  @Test
  void waitsFailWhenNoApplicationComes() {
    try (Broker broker = start(Duration.ofMillis(100))) {
      broker.topic("orders").send("42", "tea");
      assertThatThrownBy(broker::awaitIdle).hasMessageContaining(NO_READER);
      assertThatThrownBy(broker.topic("invoices")::assertStaysEmpty)
          .hasMessageContaining(NO_READER);
      assertThatThrownBy(broker.flow("orders", "invoices")::assertAtLeastOnce)
          .hasMessageContainingAll("not yet", NO_READER);
    }
  }

  @Test
  void recordSentAfterTheAssertionNeedsAReaderByTheEnd() {
    try (Broker broker = start(Duration.ofMillis(100))) {
      broker.topic("invoices").assertStaysEmpty();
      broker.topic("orders").send("42", "tea");
      assertThatThrownBy(broker::verify).hasMessageContaining(NO_READER);
    }
  }

  @Test
  void consumerThatComesLateAndSkipsTheRecordsShowsNothing() {
    try (Broker broker = start(Duration.ofSeconds(20));
        var app = new Assigned(broker, 300, value -> value, "auto.offset.reset", "latest")) {
      broker.topic("orders").send("42", "tea");
      assertThatThrownBy(() -> broker.awaitIdle(Duration.ofSeconds(1)))
          .hasMessageContaining(NO_READER);
    }
  }

  @Test
  void testMayShowThatARunningConsumerHasSkippedOldRecords() {
    try (Broker broker = start(Duration.ofSeconds(20))) {
      broker.topic("orders").send("42", "before its time");
      try (var app = Stage.reading(broker, "billing", "orders")) {
        broker.group("billing").awaitStable(1);
        broker.awaitIdle();
        assertThat(app.seen).isEmpty();
      }
    }
  }

  @Test
  void recordsThatTheTestReadsBackNeedNoOtherReader() {
    try (Broker broker = start(Duration.ofMillis(100))) {
      broker.topic("orders").send("42", "tea");
      assertThat(broker.topic("orders").records()).hasSize(1);
      broker.awaitIdle();
    }
  }

  @Test
  void recordsOfOneTestNeedNoReaderInTheNext() {
    try (Broker broker = start(Duration.ofMillis(100))) {
      broker.topic("orders").send("42", "tea");
      broker.verify();
      broker.awaitIdle();
      broker.topic("orders").send("43", "milk");
      broker.reset();
      broker.awaitIdle();
    }
  }

  private static Broker start(Duration timeout) {
    return new BrokerBuilder().topic("orders", 1).topic("invoices", 1).timeout(timeout).start();
  }
}

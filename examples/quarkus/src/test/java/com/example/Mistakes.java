package com.example;

import dev.embeddedbroker.kit.TestBroker;
import dev.embeddedbroker.quarkus.EmbeddedBroker;
import io.quarkus.test.junit.QuarkusTest;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** These fail on purpose, to show what a failure says. Run them with -Dtest=Mistakes. */
@QuarkusTest
@EmbeddedBroker(topics = {"orders", "invoices"})
class Mistakes {
  TestBroker kafka;

  @Test
  void faultNeverHits() {
    kafka.broker().faults().loseNextAcknowledgement("ordres");
  }

  @Test
  void recordNeverComes() {
    kafka.broker().topic("invoices").awaitRecords(1, Duration.ZERO);
  }
}

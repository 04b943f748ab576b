package com.example;

import dev.embeddedbroker.kit.TestBroker;
import dev.embeddedbroker.testng.EmbeddedBroker;
import java.time.Duration;
import org.testng.annotations.Test;

/** These fail on purpose, to show what a failure says. Run them with -Dtest=Mistakes. */
@EmbeddedBroker
public class Mistakes {
  TestBroker kafka;

  @Test
  public void faultNeverHits() {
    kafka.broker().faults().loseNextAcknowledgement("ordres");
  }

  @Test
  public void recordNeverComes() {
    kafka.broker().topic("invoices").awaitRecords(1, Duration.ZERO);
  }
}

package com.example;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit4.EmbeddedBrokerRule;
import java.time.Duration;
import org.junit.Rule;
import org.junit.Test;

/** These fail on purpose, to show what a failure says. Run them with -Dtest=Mistakes. */
public class Mistakes {
  @Rule
  public final EmbeddedBrokerRule kafka =
      new EmbeddedBrokerRule(Broker.builder().topic("orders", 3));

  @Test
  public void faultNeverHits() {
    kafka.broker().faults().loseNextAcknowledgement("ordres");
  }

  @Test
  public void recordNeverComes() {
    kafka.broker().topic("invoices").awaitRecords(1, Duration.ZERO);
  }
}

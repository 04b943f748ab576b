package com.example;

import java.time.Duration;
import org.junit.Test;

/** These fail on purpose, to show what a failure says. Run them with -Dtest=SpringMistakes. */
public class SpringMistakes extends SpringTest {
  @Test
  public void faultNeverHits() {
    broker.faults().loseNextAcknowledgement("ordres");
  }

  @Test
  public void recordNeverComes() {
    broker.topic("invoices").awaitRecords(1, Duration.ZERO);
  }
}

package com.example;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders", "invoices"},
    skipIdleTime = true)
class RetryTest {
  @Test
  void billsTheOrderAfterTheBackOff(Broker broker) throws Exception {
    broker.topic("orders").send("42", "tea");
    try (var app = SlowBilling.start(broker.bootstrapServers())) {
      broker.topic("invoices").awaitRecords(1, Duration.ofHours(2));
    }
  }

  /** The order has been committed, and its invoice was only in memory. */
  @Test
  void aCrashDuringTheBackOffLosesTheInvoice(Broker broker) {
    broker.topic("orders").send("42", "tea");
    try (var app = broker.application(config -> SlowBilling.start(broker.bootstrapServers()))) {
      broker.group("billing").awaitCaughtUp();
      app.crash();
      app.restart();
      broker.topic("invoices").assertStaysEmpty();
    }
  }
}

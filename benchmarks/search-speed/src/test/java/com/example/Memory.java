package com.example;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;

/** Crashes an application in each of many runs in one worker, and prints what that worker keeps. */
@EmbeddedBroker(
    topics = {"orders", "invoices"},
    skipIdleTime = true)
class Memory {
  @RepeatedTest(5000)
  void crashes(Broker broker, RepetitionInfo run) {
    broker.topic("orders").send("42", "tea");
    try (var app = broker.application(config -> Billing.start(broker.bootstrapServers()))) {
      broker.topic("invoices").awaitRecords(1);
      app.crash();
      app.restart();
      broker.group("billing").awaitCaughtUp();
    }
    if (run.getCurrentRepetition() % 500 == 0) {
      System.gc();
      System.out.printf(
          "after %d runs: %.1f MB of heap, %d threads, process %d%n",
          run.getCurrentRepetition(),
          ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6,
          Thread.activeCount(),
          ProcessHandle.current().pid());
    }
  }
}

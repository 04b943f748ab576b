package com.example;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;

/** A search of an application that is given only an address, and loses nothing. */
@EmbeddedBroker(topics = {"orders:3", "invoices"})
class Speed {
  @FaultTest(seconds = 40, runs = 100_000)
  void billsEachOrder(Broker broker) {
    System.out.println("a run begins");
    for (int order = 1; order <= 6; order++) {
      broker.topic("orders").send("order-" + order, "tea");
    }
    try (var app = broker.application(config -> Billing.start(broker.bootstrapServers()))) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }
}

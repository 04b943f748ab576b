package com.example;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.FaultTest;

/** This fails, since Billing can bill an order twice. See how with: mvn test -Dtest=BillsOnce */
class BillsOnce {
  @FaultTest
  void billsEachOrderOnce(Broker broker) {
    broker.topic("orders").send("42", "tea");
    try (var app = broker.application(config -> Billing.start(broker.bootstrapServers()))) {
      broker.flow("orders", "invoices").assertExactlyOnce();
    }
  }
}

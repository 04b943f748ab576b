package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(topics = "orders", partitions = 3)
class BillingTest {
  @Test
  void billsEachOrder(Broker broker, Producer<String, String> producer) throws Exception {
    try (var app = Billing.start(broker.bootstrapServers())) {
      producer.send(new ProducerRecord<>("orders", "42", "tea"));

      var invoices = broker.topic("invoices").awaitRecords(1);
      broker.group("billing").awaitCaughtUp();

      assertEquals("42", invoices.get(0).keyAsString());
      assertEquals("invoice for tea", invoices.get(0).valueAsString());
      System.out.println("Broker:    " + broker.bootstrapServers());
      System.out.println("Orders:    " + broker.topic("orders").records());
      System.out.println("Invoices:  " + invoices);
      System.out.println("Committed: " + broker.group("billing").committedOffsets());
    }
  }
}

package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(topics = "orders")
class RedeliveryTest {
  @Test
  void chargesOnceWhenAnOrderComesTwice(Broker broker, Producer<String, String> producer)
      throws Exception {
    broker.group("billing").rebalanceBeforeNextCommit();
    producer.send(new ProducerRecord<>("orders", "order-1", "30")).get();

    try (var billing = Billing.start(broker.clientConfig(), "billing-1")) {
      broker.group("billing").awaitCaughtUp();

      assertEquals(2, billing.deliveries());
      assertEquals(30, billing.total());
    }
  }
}

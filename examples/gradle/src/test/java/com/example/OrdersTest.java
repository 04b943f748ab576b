package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(topics = "orders:3")
class OrdersTest {
  @Test
  void storesAnOrderOnceThoughItsAcknowledgementIsLost(
      Broker broker, Producer<String, String> producer) throws Exception {
    broker.faults().loseNextAcknowledgement();
    producer.send(new ProducerRecord<>("orders", "42", "tea")).get();
    assertEquals(1, broker.topic("orders").records().size());
  }
}

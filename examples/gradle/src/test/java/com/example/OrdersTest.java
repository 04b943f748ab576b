package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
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

  @Test
  @EmbeddedBroker(config = "log.retention.hours=1", skipIdleTime = true)
  void anOrderExpires(Broker broker) throws InterruptedException {
    broker.topic("orders").send("42", "tea");
    new CountDownLatch(1).await(2, TimeUnit.HOURS);
    assertEquals(0, broker.topic("orders").records().size());
  }
}

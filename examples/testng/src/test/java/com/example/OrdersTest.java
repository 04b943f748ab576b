package com.example;

import static org.testng.Assert.assertEquals;

import dev.embeddedbroker.kit.TestBroker;
import dev.embeddedbroker.testng.EmbeddedBroker;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.testng.annotations.Test;

@EmbeddedBroker(topics = "orders:3")
public class OrdersTest {
  TestBroker kafka;

  @Test
  public void storesAnOrder() {
    kafka.producer(String.class, String.class).send(new ProducerRecord<>("orders", "42", "tea"));
    assertEquals(kafka.broker().topic("orders").awaitRecords(1).size(), 1);
  }

  @Test
  public void storesItOnceThoughItsAcknowledgementIsLost() {
    kafka.broker().faults().loseNextAcknowledgement();
    kafka.producer(String.class, String.class).send(new ProducerRecord<>("orders", "42", "tea"));
    kafka.broker().awaitIdle();
    assertEquals(kafka.broker().topic("orders").records().size(), 1);
  }
}

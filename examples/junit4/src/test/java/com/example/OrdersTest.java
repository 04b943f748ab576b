package com.example;

import static org.junit.Assert.assertEquals;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit4.EmbeddedBrokerRule;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.Rule;
import org.junit.Test;

public class OrdersTest {
  @Rule
  public final EmbeddedBrokerRule kafka =
      new EmbeddedBrokerRule(Broker.builder().topic("orders", 3));

  @Test
  public void storesAnOrder() {
    kafka.producer(String.class, String.class).send(new ProducerRecord<>("orders", "42", "tea"));
    assertEquals(1, kafka.broker().topic("orders").awaitRecords(1).size());
  }

  @Test
  public void storesItOnceThoughItsAcknowledgementIsLost() {
    kafka.broker().faults().loseNextAcknowledgement();
    kafka.producer(String.class, String.class).send(new ProducerRecord<>("orders", "42", "tea"));
    kafka.broker().awaitIdle();
    assertEquals(1, kafka.broker().topic("orders").records().size());
  }
}

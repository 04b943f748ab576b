package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.InjectClient;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(topics = "orders")
class LostAcknowledgementTest {
  @Test
  void idempotentProducerStoresTheOrderOnce(Broker broker, Producer<String, String> producer)
      throws Exception {
    broker.faults().loseNextAcknowledgement();

    producer.send(new ProducerRecord<>("orders", "order-1", "30")).get();

    assertEquals(1, broker.topic("orders").records().size());
  }

  @Test
  void producerWithoutIdempotenceStoresItTwice(
      Broker broker,
      @InjectClient(config = "enable.idempotence=false") Producer<String, String> producer)
      throws Exception {
    broker.faults().loseNextAcknowledgement();

    producer.send(new ProducerRecord<>("orders", "order-1", "30")).get();

    assertEquals(2, broker.topic("orders").records().size());
  }
}

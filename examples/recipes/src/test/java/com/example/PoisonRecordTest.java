package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.junit.EmbeddedBroker;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(topics = {"orders", "orders-dead"})
class PoisonRecordTest {
  @Test
  void unreadableOrderIsSetAsideAndTheNextIsCharged(
      Broker broker, Producer<String, String> producer) throws Exception {
    producer.send(new ProducerRecord<>("orders", "order-1", "thirty"));
    producer.send(new ProducerRecord<>("orders", "order-2", "12")).get();

    try (var billing = Billing.start(broker.clientConfig(), "billing-1")) {
      Topic dead = broker.topic("orders-dead");
      StoredRecord letter = dead.awaitRecord(record -> "order-1".equals(record.keyAsString()));
      broker.group("billing").awaitCaughtUp();

      assertEquals("thirty", letter.valueAsString());
      assertEquals(12, billing.total());
      dead.assertNeverReceives(record -> "order-2".equals(record.keyAsString()));
    }
  }
}

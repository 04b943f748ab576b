package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.InjectClient;
import java.time.Duration;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(topics = "orders")
class TransactionTimeoutTest {
  @Test
  void transactionThatOverrunsItsMinuteIsAborted(
      Broker broker,
      @InjectClient(config = "transactional.id=shop") Producer<String, String> producer)
      throws Exception {
    producer.initTransactions();
    producer.beginTransaction();
    producer.send(new ProducerRecord<>("orders", "order-1", "30")).get();

    broker.clock().advance(Duration.ofSeconds(61));

    assertThrows(KafkaException.class, producer::commitTransaction);
    assertEquals(1, broker.topic("orders").includingUncommitted().records().size());
    broker.topic("orders").assertStaysEmpty();
  }
}

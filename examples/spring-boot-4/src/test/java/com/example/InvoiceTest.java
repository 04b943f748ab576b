package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.kafka.core.KafkaTemplate;

@SpringBootTest
@EmbeddedBroker(topics = {"${billing.orders-topic}", "invoices"})
class InvoiceTest {
  @Autowired KafkaTemplate<String, String> template;

  @Test
  void billsAnOrder(Broker broker) {
    template.send("orders", "42", "tea");
    assertEquals("250 cents", broker.topic("invoices").awaitRecords(1).get(0).valueAsString());
  }
}

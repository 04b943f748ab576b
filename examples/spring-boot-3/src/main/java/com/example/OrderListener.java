package com.example;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.stereotype.Component;

/** Sends an invoice for each order. */
@Component
class OrderListener {
  private final Prices prices;
  private final KafkaTemplate<String, String> template;

  OrderListener(Prices prices, KafkaTemplate<String, String> template) {
    this.prices = prices;
    this.template = template;
  }

  @KafkaListener(topics = "${billing.orders-topic}")
  void bill(ConsumerRecord<String, String> order) {
    template.send("invoices", order.key(), prices.of(order.value()) + " cents");
  }
}

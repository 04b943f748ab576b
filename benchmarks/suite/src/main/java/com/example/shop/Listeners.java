package com.example.shop;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.stereotype.Component;

/** An order becomes an invoice, which is booked. A payment of a booked invoice gets a receipt. */
@Component
class Listeners {
  private static final Map<String, Integer> PRICES = Map.of("tea", 250, "coffee", 300, "cake", 420);

  private final Set<String> booked = ConcurrentHashMap.newKeySet();
  private final KafkaTemplate<String, String> template;

  Listeners(KafkaTemplate<String, String> template) {
    this.template = template;
  }

  @KafkaListener(topics = "orders")
  void bill(ConsumerRecord<String, String> order) {
    Integer price = PRICES.get(order.value());
    if (price == null) {
      throw new IllegalArgumentException("Not on the menu: " + order.value());
    }
    template.send("invoices", order.key(), price + " cents").join();
  }

  @KafkaListener(topics = "invoices")
  void book(ConsumerRecord<String, String> invoice) {
    booked.add(invoice.key());
  }

  @KafkaListener(topics = "payments")
  void settle(ConsumerRecord<String, String> payment) {
    if (!booked.contains(payment.key())) {
      throw new IllegalStateException("No invoice yet for " + payment.key());
    }
    template.send("receipts", payment.key(), "paid by " + payment.value()).join();
  }

  boolean isBooked(String order) {
    return booked.contains(order);
  }
}

package com.example;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

@Component
class OrderListener {
  private static final Map<String, Integer> PRICES = Map.of("tea", 250, "coffee", 300, "cake", 420);

  private final Orders orders;
  private final Outbox outbox;
  private final Payments payments;
  private final TransactionTemplate transaction;

  OrderListener(Orders orders, Outbox outbox, Payments payments, TransactionTemplate transaction) {
    this.orders = orders;
    this.outbox = outbox;
    this.payments = payments;
    this.transaction = transaction;
  }

  @KafkaListener(topics = "orders")
  void place(ConsumerRecord<String, String> request) {
    String reference = request.key();
    Integer cents = PRICES.get(request.value());
    if (cents == null) {
      throw new NotOnTheMenuException(request.value());
    }
    // If two instances get past this, the unique reference fails one, whose retry then ends here.
    if (orders.existsByReference(reference)) {
      return;
    }
    payments.charge(reference, cents);
    transaction.executeWithoutResult(
        status -> {
          orders.save(new Order(reference, cents));
          outbox.save(new OutboxRow("order-events", reference, "placed"));
        });
  }
}

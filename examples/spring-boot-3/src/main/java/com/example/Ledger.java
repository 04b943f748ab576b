package com.example;

import java.util.Map;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.stereotype.Component;

/** Books all the items of a basket, or none. */
@Component
class Ledger implements DisposableBean {
  private final Prices prices;
  private final KafkaTemplate<String, String> template;

  Ledger(Prices prices, ProducerFactory<String, String> producers) {
    this.prices = prices;
    this.template = new KafkaTemplate<>(producers, Map.of("transactional.id", "ledger-"));
  }

  void book(String... items) {
    template.executeInTransaction(
        transaction -> {
          for (String item : items) {
            transaction.send("ledger", item, prices.of(item) + " cents").join();
          }
          return items.length;
        });
  }

  @Override
  public void destroy() {
    template.destroy();
  }
}

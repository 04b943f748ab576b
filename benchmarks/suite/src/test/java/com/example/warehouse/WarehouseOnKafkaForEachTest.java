package com.example.warehouse;

import java.util.Map;
import org.springframework.kafka.test.EmbeddedKafkaKraftBroker;

/** Outside Spring, the annotation starts one broker for a class, so this starts what it would. */
class WarehouseOnKafkaForEachTest extends WarehouseSuite {
  private final EmbeddedKafkaKraftBroker broker = new EmbeddedKafkaKraftBroker(1, 3, TOPICS);

  @Override
  Map<String, Object> connect() {
    broker.afterPropertiesSet();
    return Map.of("bootstrap.servers", broker.getBrokersAsString());
  }

  @Override
  void disconnect() {
    broker.destroy();
  }
}

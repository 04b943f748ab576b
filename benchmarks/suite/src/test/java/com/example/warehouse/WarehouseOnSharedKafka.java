package com.example.warehouse;

import java.util.Map;
import org.springframework.kafka.test.condition.EmbeddedKafkaCondition;
import org.springframework.kafka.test.context.EmbeddedKafka;

@EmbeddedKafka(
    topics = {"movements", "levels", "rejects"},
    partitions = 3)
class WarehouseOnSharedKafka extends WarehouseSuite {
  @Override
  Map<String, Object> connect() {
    return Map.of("bootstrap.servers", EmbeddedKafkaCondition.getBroker().getBrokersAsString());
  }
}

package com.example.warehouse;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A plain poll loop with automatic commits, which sums the movements of each article. */
final class Warehouse {
  private final Map<String, Integer> levels = new HashMap<>();
  private final KafkaConsumer<String, String> consumer;
  private final KafkaProducer<String, String> producer;
  private final Thread worker = new Thread(this::run, "warehouse");

  Warehouse(Map<String, Object> connection) {
    Map<String, Object> config = new HashMap<>(connection);
    config.put("group.id", "warehouse");
    config.put("auto.offset.reset", "earliest");
    consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
    producer = new KafkaProducer<>(connection, new StringSerializer(), new StringSerializer());
    worker.start();
  }

  void stop() throws InterruptedException {
    consumer.wakeup();
    worker.join();
  }

  private void run() {
    try (consumer;
        producer) {
      consumer.subscribe(List.of("movements"));
      while (true) {
        consumer.poll(Duration.ofSeconds(1)).forEach(movement -> producer.send(apply(movement)));
        producer.flush();
      }
    } catch (WakeupException stopped) {
      levels.clear();
    }
  }

  private ProducerRecord<String, String> apply(ConsumerRecord<String, String> movement) {
    if (!movement.value().matches("-?\\d{1,6}")) {
      return new ProducerRecord<>("rejects", movement.key(), "not a number");
    }
    int level = levels.getOrDefault(movement.key(), 0) + Integer.parseInt(movement.value());
    if (level < 0) {
      return new ProducerRecord<>("rejects", movement.key(), "out of stock");
    }
    levels.put(movement.key(), level);
    return new ProducerRecord<>("levels", movement.key(), Integer.toString(level));
  }
}

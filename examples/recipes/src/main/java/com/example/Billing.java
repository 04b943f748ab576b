package com.example;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * The application under test. It charges each order once: the key is the order's id and the value
 * its amount. An order whose amount it cannot read goes to the topic {@code orders-dead}.
 */
public final class Billing implements AutoCloseable {
  private final KafkaConsumer<String, String> orders;
  private final KafkaProducer<String, String> deadLetters;
  private final Map<String, Integer> charges = new ConcurrentHashMap<>();
  private final AtomicInteger deliveries = new AtomicInteger();
  private final Thread worker = new Thread(this::run, "billing");

  private Billing(Map<String, Object> connection, String clientId) {
    Map<String, Object> config = new HashMap<>(connection);
    config.put("client.id", clientId);
    // Waits that are the client's alone, so a test shortens them. The session stays at 45 s.
    config.put("heartbeat.interval.ms", 50);
    config.put("retry.backoff.ms", 20);
    config.put("group.id", "billing");
    config.put("auto.offset.reset", "earliest");
    config.put("enable.auto.commit", false);
    orders = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
    deadLetters = new KafkaProducer<>(connection, new StringSerializer(), new StringSerializer());
  }

  public static Billing start(Map<String, Object> connection, String clientId) {
    Billing billing = new Billing(connection, clientId);
    billing.worker.start();
    return billing;
  }

  public int total() {
    return charges.values().stream().mapToInt(Integer::intValue).sum();
  }

  /** How many records it has been handed, repeats included. */
  public int deliveries() {
    return deliveries.get();
  }

  @Override
  public void close() throws InterruptedException {
    orders.wakeup();
    worker.join();
    orders.close();
    deadLetters.close();
  }

  private void run() {
    orders.subscribe(List.of("orders"));
    try {
      while (true) {
        ConsumerRecords<String, String> batch = orders.poll(Duration.ofSeconds(1));
        if (!batch.isEmpty()) {
          batch.forEach(this::charge);
          commit();
        }
      }
    } catch (WakeupException stop) {
      // close() ends the loop this way.
    }
  }

  private void charge(ConsumerRecord<String, String> order) {
    deliveries.incrementAndGet();
    try {
      charges.putIfAbsent(order.key(), Integer.parseInt(order.value()));
    } catch (NumberFormatException unreadable) {
      deadLetters.send(new ProducerRecord<>("orders-dead", order.key(), order.value()));
    }
  }

  private void commit() {
    deadLetters.flush();
    try {
      orders.commitSync();
    } catch (CommitFailedException | RebalanceInProgressException rebalanced) {
      // The records will come again, here or to another member.
    }
  }
}

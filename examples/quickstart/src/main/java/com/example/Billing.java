package com.example;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** The application under test: it writes an invoice for each order. */
public final class Billing implements AutoCloseable {
  private final KafkaConsumer<String, String> orders;
  private final KafkaProducer<String, String> invoices;
  private final Thread worker = new Thread(this::run, "billing");

  private Billing(String bootstrapServers) {
    orders =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                bootstrapServers,
                "group.id",
                "billing",
                "auto.offset.reset",
                "earliest",
                "enable.auto.commit",
                false),
            new StringDeserializer(),
            new StringDeserializer());
    invoices =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", bootstrapServers),
            new StringSerializer(),
            new StringSerializer());
  }

  public static Billing start(String bootstrapServers) {
    Billing billing = new Billing(bootstrapServers);
    billing.worker.start();
    return billing;
  }

  @Override
  public void close() throws InterruptedException {
    orders.wakeup();
    worker.join();
    orders.close();
    invoices.close();
  }

  private void run() {
    orders.subscribe(List.of("orders"));
    try {
      while (true) {
        for (ConsumerRecord<String, String> order : orders.poll(Duration.ofSeconds(1))) {
          invoices.send(
              new ProducerRecord<>("invoices", order.key(), "invoice for " + order.value()));
        }
        invoices.flush();
        commit();
      }
    } catch (WakeupException stop) {
      // close() ends the loop this way.
    }
  }

  private void commit() {
    try {
      orders.commitSync();
    } catch (CommitFailedException rebalanced) {
      // The next poll rejoins the group, and the orders since the last commit come again.
    }
  }
}

package com.example;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Writes an invoice for each order, at least once. It takes only an address. */
final class Billing implements AutoCloseable {
  private final KafkaConsumer<String, String> orders;
  private final KafkaProducer<String, String> invoices;
  private final Queue<Exception> failedSends = new ConcurrentLinkedQueue<>();
  private final Thread worker = new Thread(this::run, "billing");

  private Billing(String address) {
    orders =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                address,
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
            Map.of("bootstrap.servers", address), new StringSerializer(), new StringSerializer());
  }

  static Billing start(String address) {
    Billing billing = new Billing(address);
    billing.worker.start();
    return billing;
  }

  @Override
  public void close() throws InterruptedException {
    orders.wakeup();
    worker.join();
    invoices.close();
  }

  private void run() {
    try (orders) {
      orders.subscribe(List.of("orders"));
      while (true) {
        var batch = orders.poll(Duration.ofSeconds(1));
        batch.forEach(
            order ->
                invoices.send(
                    new ProducerRecord<>("invoices", order.key(), order.value()),
                    (stored, failure) -> {
                      if (failure != null) {
                        failedSends.add(failure);
                      }
                    }));
        invoices.flush();
        if (!failedSends.isEmpty()) {
          throw new IllegalStateException("An invoice was not written", failedSends.peek());
        }
        if (!batch.isEmpty()) {
          commit();
        }
      }
    } catch (WakeupException stop) {
      // close() ends the loop this way.
    }
  }

  private void commit() {
    try {
      orders.commitSync();
    } catch (CommitFailedException | RebalanceInProgressException rebalanced) {
      // The orders since the last commit come again.
    }
  }
}

package com.example;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** The application under test: it bills each order an hour after it has read it. */
public final class SlowBilling implements AutoCloseable {
  private final KafkaConsumer<String, String> orders;
  private final KafkaProducer<String, String> invoices;
  private final ScheduledExecutorService later = Executors.newSingleThreadScheduledExecutor();
  private final Thread worker = new Thread(this::run, "billing");

  private SlowBilling(String bootstrapServers) {
    orders =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                bootstrapServers,
                "group.id",
                "billing",
                "auto.offset.reset",
                "earliest"),
            new StringDeserializer(),
            new StringDeserializer());
    invoices =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", bootstrapServers),
            new StringSerializer(),
            new StringSerializer());
  }

  public static SlowBilling start(String bootstrapServers) {
    SlowBilling billing = new SlowBilling(bootstrapServers);
    billing.worker.start();
    return billing;
  }

  @Override
  public void close() throws InterruptedException {
    orders.wakeup();
    worker.join();
    orders.close();
    later.shutdownNow();
    invoices.close();
  }

  private void run() {
    orders.subscribe(List.of("orders"));
    try {
      while (true) {
        for (ConsumerRecord<String, String> order : orders.poll(Duration.ofSeconds(1))) {
          var invoice =
              new ProducerRecord<>("invoices", order.key(), "invoice for " + order.value());
          later.schedule(() -> invoices.send(invoice), 1, TimeUnit.HOURS);
        }
      }
    } catch (WakeupException stop) {
      // close() ends the loop this way.
    }
  }
}

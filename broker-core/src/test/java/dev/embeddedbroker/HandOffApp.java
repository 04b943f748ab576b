package dev.embeddedbroker;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Commits each order, and only then gives it to its handler. */
final class HandOffApp implements Runnable, AutoCloseable {
  private final KafkaConsumer<String, String> consumer;
  private final Consumer<String> handler;

  HandOffApp(String address, Consumer<String> handler) {
    this.handler = handler;
    consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers", address,
                "group.id", "billing",
                "auto.offset.reset", "earliest"),
            new StringDeserializer(),
            new StringDeserializer());
  }

  @Override
  public void run() {
    try (consumer) {
      consumer.subscribe(List.of("orders"));
      while (true) {
        var records = consumer.poll(Duration.ofSeconds(1));
        if (!records.isEmpty()) {
          consumer.commitSync();
          records.forEach(record -> handler.accept(record.value()));
        }
      }
    } catch (WakeupException closed) {
      return;
    }
  }

  @Override
  public void close() {
    consumer.wakeup();
  }
}

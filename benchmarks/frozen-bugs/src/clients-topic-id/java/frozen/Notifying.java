package frozen;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Writes a notice for each order, and commits an order only when its notice is stored. */
final class Notifying implements AutoCloseable {
  private final Consumer<String, String> consumer;
  private final Producer<String, String> producer;
  private final Thread thread = new Thread(this::run, "notifying");
  private volatile boolean closed;

  Notifying(Map<String, Object> config) {
    consumer =
        new KafkaConsumer<>(
            Settings.consumer(config), new StringDeserializer(), new StringDeserializer());
    producer =
        new KafkaProducer<>(
            Settings.producer(config), new StringSerializer(), new StringSerializer());
    thread.start();
  }

  private void run() {
    try (consumer;
        producer) {
      consumer.subscribe(List.of("orders"));
      while (!closed) {
        var orders = consumer.poll(Duration.ofSeconds(1));
        for (ConsumerRecord<String, String> order : orders) {
          if (!announce(order)) {
            return;
          }
        }
        if (!orders.isEmpty()) {
          consumer.commitSync();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Outlasts an outage of any length, and returns false only if the application is closed. */
  private boolean announce(ConsumerRecord<String, String> order) throws InterruptedException {
    while (!closed) {
      try {
        producer.send(new ProducerRecord<>("notices", order.key(), order.value())).get();
        return true;
      } catch (ExecutionException e) {
        System.err.println("Sending again after " + e);
      }
    }
    return false;
  }

  @Override
  public void close() throws InterruptedException {
    closed = true;
    thread.join();
  }
}

package frozen;

import java.time.Duration;
import java.util.HashMap;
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

/** Copies each order to an archive, in a plain poll loop with automatic commits. */
final class Archiving implements AutoCloseable {
  private final Consumer<String, String> consumer;
  private final Producer<String, String> producer;
  private final Thread thread = new Thread(this::run, "archiving");
  private volatile boolean closed;

  Archiving(Map<String, Object> config) {
    var settings = new HashMap<>(Settings.consumer(config));
    settings.put("enable.auto.commit", "true");
    consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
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
        for (ConsumerRecord<String, String> order : consumer.poll(Duration.ofSeconds(1))) {
          archive(order);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** It must not give up, because the next poll or the close commits the order. */
  private void archive(ConsumerRecord<String, String> order) throws InterruptedException {
    while (true) {
      try {
        producer.send(new ProducerRecord<>("archive", order.key(), order.value())).get();
        return;
      } catch (ExecutionException e) {
        System.err.println("Sending again after " + e);
      }
    }
  }

  @Override
  public void close() throws InterruptedException {
    closed = true;
    thread.join();
  }
}

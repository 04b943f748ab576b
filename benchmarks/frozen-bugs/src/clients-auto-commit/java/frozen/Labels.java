package frozen;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Writes a label for each order. Its commits are automatic, so it finishes all that a poll has
 * returned before it polls again or closes.
 */
final class Labels implements AutoCloseable {
  private final Map<String, Object> consumerSettings;
  private final Map<String, Object> producerSettings;
  private final Thread thread = new Thread(this::run, "labels");
  private volatile boolean closed;
  private Producer<String, String> producer;

  Labels(Map<String, Object> config) {
    consumerSettings = new HashMap<>(Settings.consumer(config));
    consumerSettings.put("group.protocol", "consumer");
    consumerSettings.put("enable.auto.commit", "true");
    producerSettings = Settings.producer(config);
    producer = newProducer();
    thread.start();
  }

  private Producer<String, String> newProducer() {
    return new KafkaProducer<>(producerSettings, new StringSerializer(), new StringSerializer());
  }

  private void run() {
    while (!closed) {
      try (var consumer =
          new KafkaConsumer<>(
              consumerSettings, new StringDeserializer(), new StringDeserializer())) {
        consumer.subscribe(List.of("orders"));
        while (!closed) {
          consumer.poll(Duration.ofSeconds(1)).forEach(this::writeLabel);
        }
      } catch (KafkaException | IllegalStateException e) {
        System.err.println("Starting over after " + e);
      }
    }
    producer.close();
  }

  private void writeLabel(ConsumerRecord<String, String> order) {
    var label = new ProducerRecord<>("labels", order.key(), "label for " + order.value());
    while (true) {
      try {
        producer.send(label).get();
        return;
      } catch (ExecutionException | InterruptedException | KafkaException e) {
        System.err.println("Writing again after " + e);
        producer.close(Duration.ZERO);
        producer = newProducer();
      }
    }
  }

  @Override
  public void close() throws InterruptedException {
    closed = true;
    thread.join();
  }
}

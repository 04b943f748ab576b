package frozen;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Writes a packing slip for each order, commits after it, and starts over on an error. */
final class Packing implements AutoCloseable {
  private final Map<String, Object> consumerSettings;
  private final Map<String, Object> producerSettings;
  private final Thread thread = new Thread(this::run, "packing");
  private volatile boolean closed;

  Packing(Map<String, Object> config) {
    consumerSettings = new HashMap<>(Settings.consumer(config));
    consumerSettings.put("group.protocol", "consumer");
    producerSettings = Settings.producer(config);
    thread.start();
  }

  private void run() {
    while (!closed) {
      try (var consumer =
              new KafkaConsumer<>(
                  consumerSettings, new StringDeserializer(), new StringDeserializer());
          var producer =
              new KafkaProducer<>(
                  producerSettings, new StringSerializer(), new StringSerializer())) {
        consumer.subscribe(List.of("orders"));
        while (!closed) {
          packNextOrders(consumer, producer);
        }
      } catch (ExecutionException | RuntimeException e) {
        System.err.println("Starting over after " + e);
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  private static void packNextOrders(
      Consumer<String, String> consumer, Producer<String, String> producer)
      throws ExecutionException, InterruptedException {
    ConsumerRecords<String, String> orders = consumer.poll(Duration.ofSeconds(1));
    for (ConsumerRecord<String, String> order : orders) {
      producer.send(new ProducerRecord<>("slips", order.key(), "pack " + order.value())).get();
    }
    if (!orders.isEmpty()) {
      consumer.commitSync();
    }
  }

  @Override
  public void close() throws InterruptedException {
    closed = true;
    thread.join();
  }
}

package frozen;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Writes a statement for each payment. It commits after the writes, and starts over on an error.
 */
final class Ledger implements AutoCloseable {
  private static final String SMALL_PRINT = "\n" + "Terms apply. ".repeat(800);

  private final Map<String, Object> config;
  private final Thread thread = new Thread(this::run, "ledger");
  private volatile boolean closed;

  Ledger(Map<String, Object> config) {
    this.config = config;
    thread.start();
  }

  private void run() {
    while (!closed) {
      try (var consumer =
              new KafkaConsumer<>(
                  Settings.consumer(config), new StringDeserializer(), new StringDeserializer());
          var producer =
              new KafkaProducer<>(
                  Settings.producer(config), new StringSerializer(), new StringSerializer())) {
        relay(consumer, producer);
      } catch (KafkaException | IllegalStateException | ExecutionException e) {
        System.err.println("Starting over after " + e);
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  private void relay(KafkaConsumer<String, String> consumer, Producer<String, String> producer)
      throws ExecutionException, InterruptedException {
    consumer.subscribe(List.of("payments"));
    boolean known = false;
    while (!closed) {
      List<Future<?>> writes = new ArrayList<>();
      for (ConsumerRecord<String, String> payment : consumer.poll(Duration.ofSeconds(1))) {
        Future<?> write = write(producer, payment);
        writes.add(write);
        // A broker can check a producer's sequence only once it has a write from it.
        if (!known) {
          write.get();
          known = true;
        }
      }
      for (Future<?> write : writes) {
        write.get();
      }
      if (!writes.isEmpty()) {
        consumer.commitSync();
      }
    }
  }

  private static Future<?> write(
      Producer<String, String> producer, ConsumerRecord<String, String> payment) {
    var statement =
        new ProducerRecord<>("statements", payment.key(), payment.value() + SMALL_PRINT);
    return producer.send(
        statement,
        (written, error) -> {
          // No later statement may follow one that failed for good.
          if (error != null) {
            producer.close(Duration.ZERO);
          }
        });
  }

  @Override
  public void close() throws InterruptedException {
    closed = true;
    thread.join();
  }
}

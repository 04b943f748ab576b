package frozen;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Dispatches each order with one long-lived producer, and reads it again if that fails. */
final class Dispatch implements AutoCloseable {
  private final Map<String, Object> consumerSettings;
  private final Producer<String, String> producer;
  private final ScheduledExecutorService worker = Executors.newSingleThreadScheduledExecutor();
  private volatile boolean closed;

  Dispatch(Map<String, Object> config) {
    consumerSettings = Settings.consumer(config);
    producer =
        new KafkaProducer<>(
            Settings.producer(config), new StringSerializer(), new StringSerializer());
    worker.scheduleWithFixedDelay(this::consume, 0, 5, TimeUnit.SECONDS);
  }

  private void consume() {
    try (var consumer =
        new KafkaConsumer<>(consumerSettings, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of("orders"));
      while (!closed) {
        ConsumerRecords<String, String> orders = consumer.poll(Duration.ofSeconds(1));
        for (ConsumerRecord<String, String> order : orders) {
          producer.send(new ProducerRecord<>("dispatched", order.key(), order.value())).get();
        }
        if (!orders.isEmpty()) {
          consumer.commitSync();
        }
      }
    } catch (ExecutionException | KafkaException e) {
      System.err.println("Going back to the last commit after " + e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() throws InterruptedException {
    closed = true;
    worker.shutdown();
    worker.awaitTermination(5, TimeUnit.MINUTES);
    producer.close();
  }
}

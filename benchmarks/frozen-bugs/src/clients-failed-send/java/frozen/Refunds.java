package frozen;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Refunds each order in a transaction, and starts over with new clients on an error. */
final class Refunds implements AutoCloseable {
  private final Map<String, Object> consumerSettings;
  private final Map<String, Object> producerSettings;
  private final Thread thread = new Thread(this::run, "refunds");
  private volatile boolean closed;

  Refunds(Map<String, Object> config) {
    consumerSettings = new HashMap<>(Settings.consumer(config));
    consumerSettings.put("isolation.level", "read_committed");
    producerSettings = new HashMap<>(Settings.producer(config));
    producerSettings.put("transactional.id", "refunds-" + UUID.randomUUID());
    thread.start();
  }

  private void run() {
    while (!closed) {
      var producer =
          new KafkaProducer<>(producerSettings, new StringSerializer(), new StringSerializer());
      try (var consumer =
          new KafkaConsumer<>(
              consumerSettings, new StringDeserializer(), new StringDeserializer())) {
        producer.initTransactions();
        consumer.subscribe(List.of("orders"));
        while (!closed) {
          refundNextOrders(consumer, producer);
        }
      } catch (KafkaException | IllegalStateException e) {
        System.err.println("Starting over after " + e);
      } finally {
        // The next producer aborts a transaction that this one leaves open.
        producer.close(Duration.ZERO);
      }
    }
  }

  private static void refundNextOrders(
      Consumer<String, String> consumer, Producer<String, String> producer) {
    ConsumerRecords<String, String> orders = consumer.poll(Duration.ofSeconds(1));
    if (orders.isEmpty()) {
      return;
    }
    producer.beginTransaction();
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    for (ConsumerRecord<String, String> order : orders) {
      producer.send(new ProducerRecord<>("refunds", order.key(), "refund for " + order.value()));
      offsets.put(
          new TopicPartition(order.topic(), order.partition()),
          new OffsetAndMetadata(order.offset() + 1));
    }
    producer.sendOffsetsToTransaction(offsets, consumer.groupMetadata());
    producer.commitTransaction();
  }

  @Override
  public void close() throws InterruptedException {
    closed = true;
    thread.join();
  }
}

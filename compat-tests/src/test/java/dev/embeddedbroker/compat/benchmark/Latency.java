package dev.embeddedbroker.compat.benchmark;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * The time from {@code send} until {@code poll} returns the record, one record at a time.
 * kafka-tools' EndToEndLatency does the same, but prints whole milliseconds.
 */
final class Latency {
  private Latency() {}

  static Readings measure(String address, int records) {
    TopicPartition partition = new TopicPartition(Contender.TOPIC, 0);
    byte[] value = new byte[1024];
    Readings readings = new Readings();
    try (Producer<byte[], byte[]> producer =
            new KafkaProducer<>(
                Map.of("bootstrap.servers", address, "linger.ms", 0),
                new ByteArraySerializer(),
                new ByteArraySerializer());
        Consumer<byte[], byte[]> consumer =
            new KafkaConsumer<>(
                Map.of("bootstrap.servers", address, "fetch.max.wait.ms", 100),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer())) {
      consumer.assign(List.of(partition));
      consumer.position(partition);
      for (int sent = 0; sent <= records; sent++) {
        long start = System.nanoTime();
        producer.send(new ProducerRecord<>(Contender.TOPIC, value));
        if (consumer.poll(Duration.ofMinutes(1)).count() != 1) {
          throw new IllegalStateException("Record " + sent + " did not arrive alone");
        }
        // The first one waits for the producer to connect.
        if (sent > 0) {
          readings.add("latency", (System.nanoTime() - start) / 1e6);
        }
      }
    }
    return readings;
  }
}

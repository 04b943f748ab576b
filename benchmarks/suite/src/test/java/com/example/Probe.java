package com.example;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * What one test does to Kafka. It uses Kafka's own clients, so that it is the same on every broker,
 * and it sees only what is written after it was made, so that a broker can be shared.
 */
public final class Probe {
  private final Map<String, Object> address;
  private final KafkaProducer<String, String> producer;
  private final KafkaConsumer<String, String> consumer;
  private final List<ConsumerRecord<String, String>> seen = new ArrayList<>();

  public Probe(Object bootstrapServers, String... outputs) {
    address = Map.of("bootstrap.servers", bootstrapServers);
    producer = new KafkaProducer<>(address, new StringSerializer(), new StringSerializer());
    consumer = new KafkaConsumer<>(address, new StringDeserializer(), new StringDeserializer());
    consumer.assign(
        List.of(outputs).stream()
            .flatMap(
                topic ->
                    IntStream.range(0, 3).mapToObj(number -> new TopicPartition(topic, number)))
            .toList());
    consumer.assignment().forEach(consumer::position);
  }

  /** Sends the values in order, and gives the place of the last. */
  public RecordMetadata send(String topic, String key, String... values) throws Exception {
    var answers =
        List.of(values).stream()
            .map(value -> producer.send(new ProducerRecord<>(topic, key, value)))
            .toList();
    producer.flush();
    return answers.get(values.length - 1).get();
  }

  public List<String> awaitValues(String topic, String key, int count) {
    long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    while (values(topic, key).size() < count && System.nanoTime() < deadline) {
      consumer.poll(Duration.ofSeconds(1)).forEach(seen::add);
    }
    return values(topic, key);
  }

  public void awaitCommitted(String group, RecordMetadata record) {
    try (Admin admin = Admin.create(address)) {
      until(
          () -> {
            var committed =
                admin
                    .listConsumerGroupOffsets(group)
                    .partitionsToOffsetAndMetadata()
                    .get()
                    .get(new TopicPartition(record.topic(), record.partition()));
            return committed != null && committed.offset() > record.offset();
          });
    }
  }

  public static void until(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofMinutes(1))
        .until(condition);
  }

  public void close() {
    producer.close();
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private List<String> values(String topic, String key) {
    return seen.stream()
        .filter(each -> each.topic().equals(topic) && each.key().equals(key))
        .map(ConsumerRecord::value)
        .toList();
  }
}

package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The broker has no say in which kafka-clients, codecs or JUnit a project uses. */
@EmbeddedBroker(topics = "orders")
@Timeout(60)
class YourOwnClientsTest {
  @ParameterizedTest
  @ValueSource(strings = {"none", "gzip", "snappy", "lz4", "zstd"})
  void compressedRecordsArrive(String codec, Broker broker, Consumer<String, String> consumer) {
    try (var producer = producer(broker, "compression.type", codec)) {
      producer.send(new ProducerRecord<>("orders", codec));
    }

    assertEquals(codec, broker.topic("orders").awaitRecords(1).get(0).valueAsString());
    consumer.subscribe(List.of("orders"));
    List<String> received = new ArrayList<>();
    while (received.isEmpty()) {
      consumer.poll(Duration.ofSeconds(1)).forEach(record -> received.add(record.value()));
    }
    assertEquals(List.of(codec), received);
  }

  @Test
  void onlyCommittedTransactionsCount(Broker broker) {
    try (var producer = producer(broker, "transactional.id", "billing")) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("orders", "aborted"));
      producer.flush();
      producer.abortTransaction();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("orders", "committed"));
      producer.commitTransaction();
    }

    var records = broker.topic("orders").awaitRecords(1);
    assertEquals(
        List.of("committed"), records.stream().map(record -> record.valueAsString()).toList());
  }

  @Nested
  class Administration {
    @Test
    void declaredTopicIsThere(Admin admin) throws Exception {
      assertEquals(Set.of("orders"), admin.listTopics().names().get());
    }
  }

  private static KafkaProducer<String, String> producer(Broker broker, String name, String value) {
    Map<String, Object> config = new HashMap<>(broker.clientConfig());
    config.put(name, value);
    return new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
  }
}

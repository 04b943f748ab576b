package dev.embeddedbroker.compat.scenario;

import static dev.embeddedbroker.compat.scenario.Scene.get;
import static dev.embeddedbroker.compat.scenario.Scene.poll;
import static dev.embeddedbroker.compat.scenario.Scene.values;
import static dev.embeddedbroker.compat.scenario.Scene.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

/** What logs take in, and how they lose it again with no help from a test's controls. */
@EmbeddedBroker(config = {"log.cleaner.backoff.ms=500", "log.retention.check.interval.ms=1000"})
class LogsScenario {
  @Test
  void recordsComeBackByteForByteInEveryCodec(Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      String topic = scene.topic("t", 1);
      byte[] binary = {0, -1, -128, 127};
      List<org.apache.kafka.common.header.Header> headers =
          List.of(new RecordHeader("h", binary), new RecordHeader("h", null));
      List<String> codecs = List.of("none", "gzip", "snappy", "lz4", "zstd");
      var consumer =
          scene.closing(
              new KafkaConsumer<>(
                  scene.config("auto.offset.reset", "earliest", "fetch.max.wait.ms", 50),
                  new ByteArrayDeserializer(),
                  new ByteArrayDeserializer()));
      consumer.assign(List.of(new TopicPartition(topic, 0)));
      for (String codec : codecs) {
        var config =
            scene.config(
                "compression.type",
                codec,
                "acks",
                List.of("0", "1", "all").get(codecs.indexOf(codec) % 3));
        try (var producer =
            new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
          producer.send(new ProducerRecord<>(topic, 0, binary, null, headers));
          producer.send(new ProducerRecord<>(topic, 0, null, new byte[0]));
          var records = poll(consumer, 2);

          assertThat(records).extracting(ConsumerRecord::key).containsExactly(binary, null);
          assertThat(records).extracting(ConsumerRecord::value).containsExactly(null, new byte[0]);
          assertThat(records.get(0).headers()).containsExactlyElementsOf(headers);
        }
      }
    }
  }

  @Test
  void producerLearnsWhyARecordIsRefused(Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      String topic = scene.topic("t", 1, "cleanup.policy", "compact", "max.message.bytes", "1000");
      var producer = scene.producer();
      long tomorrow = System.currentTimeMillis() + 86_400_000;

      assertThatThrownBy(() -> get(producer.send(new ProducerRecord<>(topic, "no key"))))
          .isInstanceOf(InvalidRecordException.class)
          .hasMessageContaining("cannot accept message without key");
      assertThatThrownBy(
              () -> get(producer.send(new ProducerRecord<>(topic, 0, tomorrow, "k", "v"))))
          .isInstanceOf(InvalidTimestampException.class)
          .hasMessageContaining("is out of range");
      assertThatThrownBy(
              () -> get(producer.send(new ProducerRecord<>(topic, "k", "x".repeat(1000)))))
          .isInstanceOf(RecordTooLargeException.class);
      assertThat(get(producer.send(new ProducerRecord<>(topic, "k", "v"))).offset()).isZero();
    }
  }

  @Test
  void logAppendTimeReplacesTheProducersTime(Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      var partition =
          new TopicPartition(scene.topic("t", 1, "message.timestamp.type", "LogAppendTime"), 0);
      RecordMetadata sent =
          get(scene.producer().send(new ProducerRecord<>(partition.topic(), 0, 100L, "k", "v")));
      var consumer = scene.consumer();
      consumer.assign(List.of(partition));

      var record = poll(consumer, 1).get(0);
      assertThat(record.timestampType()).isEqualTo(TimestampType.LOG_APPEND_TIME);
      assertThat(record.timestamp()).isEqualTo(sent.timestamp()).isGreaterThan(100);
    }
  }

  @Test
  void deletedRecordsAreOutOfRange(Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      var partition = new TopicPartition(scene.topic("t", 1), 0);
      scene.send(partition.topic(), 0, "0 1 2 3 4 5 6 7 8 9".split(" "));
      get(scene.admin().deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(5))).all());

      var fresh = scene.consumer();
      fresh.assign(List.of(partition));
      assertThat(values(poll(fresh, 5))).containsExactly("5", "6", "7", "8", "9");
      assertThat(broker.topic(partition.topic()).records()).hasSize(5);
      var behind = scene.consumer("auto.offset.reset", "none");
      behind.assign(List.of(partition));
      behind.seek(partition, 4);
      assertThatThrownBy(() -> poll(behind, 1)).isInstanceOf(OffsetOutOfRangeException.class);
    }
  }

  @Test
  void retentionAndCompactionRunOnTheirOwn(Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      String expiring = scene.topic("expiring", 1, "retention.ms", "1");
      String compacted =
          scene.topic(
              "compacted",
              1,
              "cleanup.policy",
              "compact",
              "max.compaction.lag.ms",
              "300",
              "delete.retention.ms",
              "0");
      scene.send(expiring, 0, "gone");
      try (var producer = scene.producer()) {
        producer.send(new ProducerRecord<>(compacted, "a", "old"));
        producer.send(new ProducerRecord<>(compacted, "b", "deleted"));
        producer.send(new ProducerRecord<>(compacted, "a", "new"));
        get(producer.send(new ProducerRecord<>(compacted, "b", null)));

        // Kafka leaves its newest segment alone, and cleans only while more records arrive.
        waitUntil(
            () -> {
              get(producer.send(new ProducerRecord<>(compacted, "filler", "v")));
              return withoutFiller(broker.topic(compacted)).size() == 1;
            });
      }

      assertThat(withoutFiller(broker.topic(compacted))).containsExactly("2:new");
      var consumer = scene.consumer();
      var partition = new TopicPartition(expiring, 0);
      waitUntil(() -> consumer.beginningOffsets(List.of(partition)).get(partition) == 1);
      assertThat(broker.topic(expiring).records()).isEmpty();
    }
  }

  private static List<String> withoutFiller(Topic topic) {
    return topic.records().stream()
        .filter(record -> !"filler".equals(record.keyAsString()))
        .map(record -> record.offset() + ":" + record.valueAsString())
        .toList();
  }
}

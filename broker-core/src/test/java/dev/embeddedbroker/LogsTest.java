package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a test sees of logs through the controls that only the embedded broker has. */
class LogsTest {
  private static final TopicPartition T0 = new TopicPartition("t", 0);
  private static final Map<String, ?> COMPACTED = Map.of("cleanup.policy", "compact");

  @ParameterizedTest
  @ValueSource(strings = {"none", "gzip", "snappy", "lz4", "zstd"})
  void compactionKeepsTheLastOfEachKeyAndDropsTombstonesLater(String codec) {
    try (Broker broker = Broker.builder().topic("t", 1, COMPACTED).start();
        var producer = Clients.producer(broker, "compression.type", codec, "linger.ms", 60_000)) {
      send(producer, "a=1", "b=1", "c=1");
      send(producer, "a=2", "a=3", "b");
      Topic topic = broker.topic("t");

      topic.compact();
      topic.compact();
      assertThat(stored(topic)).containsExactly("2:c=1", "4:a=3", "5:b=null");
      assertThat(readToTheEnd(broker, "read_uncommitted")).isEqualTo(stored(topic));

      broker.clock().advance(Duration.ofDays(1));
      assertThat(stored(topic)).containsExactly("2:c=1", "4:a=3");
      assertThat(readToTheEnd(broker, "read_uncommitted")).isEqualTo(stored(topic));
    }
  }

  @Test
  void compactionDropsAbortedRecordsAndStopsAtAnOpenTransaction() {
    try (Broker broker = Broker.builder().topic("t", 1, COMPACTED).start();
        var producer = Clients.producer(broker, "transactional.id", "tx")) {
      Topic topic = broker.topic("t");
      producer.initTransactions();
      producer.beginTransaction();
      send(producer, "a=committed");
      producer.commitTransaction();
      producer.beginTransaction();
      send(producer, "a=aborted");
      producer.abortTransaction();
      producer.beginTransaction();
      send(producer, "b=later");
      producer.commitTransaction();
      producer.beginTransaction();
      send(producer, "a=open");

      topic.compact();
      broker.clock().advance(Duration.ofSeconds(1));
      assertThat(readToTheEnd(broker, "read_uncommitted"))
          .containsExactly("0:a=committed", "4:b=later", "6:a=open");

      producer.commitTransaction();
      topic.compact();
      // By now the abort marker has gone, and must not be announced to consumers either.
      broker.clock().advance(Duration.ofDays(2));
      assertThat(readToTheEnd(broker, "read_committed")).containsExactly("4:b=later", "6:a=open");
    }
  }

  @Test
  void compactNamesWhatStopsIt() {
    try (Broker broker = Broker.builder().topic("t", 1).start()) {
      assertThatIllegalStateException()
          .isThrownBy(broker.topic("t")::compact)
          .withMessageContaining("cleanup.policy is \"delete\"");
      assertThatIllegalStateException()
          .isThrownBy(broker.topic("none")::compact)
          .withMessageContaining("does not exist");
    }
  }

  @Test
  void recordsAgeFromTheirArrivalAcrossJumpsOfTheClock() {
    var config = Map.of("message.timestamp.before.max.ms", 3_600_000);
    try (Broker broker = Broker.builder().topic("t", 1, config).start()) {
      Topic topic = broker.topic("t");
      Clients.send(broker, "t", "first");
      broker.clock().advance(Duration.ofDays(6));
      Clients.send(broker, "t", "second");
      assertThat(stored(topic)).containsExactly("0:null=first", "1:null=second");

      broker.clock().advance(Duration.ofDays(6));
      assertThat(readToTheEnd(broker, "read_committed")).containsExactly("1:null=second");

      broker.clock().advance(Duration.ofDays(1));
      assertThat(topic.records()).isEmpty();
      assertThat(topic.endOffsets()).containsEntry(0, 2L);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"read_uncommitted", "read_committed"})
  void laggingConsumerIsCarriedPastResets(String isolation) throws Exception {
    try (Broker broker = Broker.builder().topic("t", 1).start();
        var admin = Clients.admin(broker);
        var producer = Clients.producer(broker);
        var consumer =
            Clients.consumer(broker, "auto.offset.reset", "none", "isolation.level", isolation)) {
      send(producer, "k=0", "k=1", "k=2");
      broker.reset();
      send(producer, "k=3");
      broker.reset();
      assertThat(admin.listOffsets(Map.of(T0, OffsetSpec.earliest())).all().get().get(T0).offset())
          .isEqualTo(4);
      consumer.assign(List.of(T0));
      consumer.seek(T0, 1);

      send(producer, "k=4");

      assertThat(Clients.poll(consumer, 1)).containsExactly("4");
      assertThat(stored(broker.topic("t"))).containsExactly("4:k=4");
    }
  }

  @Test
  void resetDoesNotBringDeletedOffsetsBackIntoRange() throws Exception {
    try (Broker broker = Broker.builder().topic("t", 1).start();
        var admin = Clients.admin(broker);
        var consumer = Clients.consumer(broker, "auto.offset.reset", "none")) {
      Clients.send(broker, "t", "0", "1", "2");
      admin.deleteRecords(Map.of(T0, RecordsToDelete.beforeOffset(2))).all().get();
      broker.reset();
      consumer.assign(List.of(T0));
      consumer.seek(T0, 1);

      assertThatThrownBy(() -> Clients.poll(consumer, 1))
          .isInstanceOf(org.apache.kafka.clients.consumer.OffsetOutOfRangeException.class);
    }
  }

  @Test
  void belowMinInSyncReplicasAcksAllFailsAndAcksOneStaysUnread() {
    var builder = Broker.builder().nodes(2).config("default.replication.factor", 2);
    try (Broker broker = builder.topic("t", 1, Map.of("min.insync.replicas", 2)).start()) {
      broker.node(1).stop();
      try (var strict = Clients.producer(broker, "enable.idempotence", false, "retries", 0);
          var lax = Clients.producer(broker, "acks", "1")) {
        assertThatThrownBy(() -> send(strict, "k=refused"))
            .hasRootCauseInstanceOf(NotEnoughReplicasException.class);
        send(lax, "k=held");
      }
      assertThat(broker.topic("t").records()).isEmpty();
      assertThat(readToTheEnd(broker, "read_uncommitted")).isEmpty();

      broker.node(1).start();

      assertThat(readToTheEnd(broker, "read_uncommitted")).containsExactly("0:k=held");
    }
  }

  /** Each entry is "key=value", or a key alone for a tombstone. */
  private static void send(KafkaProducer<String, String> producer, String... entries) {
    List<Future<RecordMetadata>> sent = new ArrayList<>();
    for (String entry : entries) {
      String[] parts = entry.split("=");
      sent.add(
          producer.send(new ProducerRecord<>("t", parts[0], parts.length > 1 ? parts[1] : null)));
    }
    producer.flush();
    for (Future<RecordMetadata> each : sent) {
      try {
        each.get();
      } catch (InterruptedException | ExecutionException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private static List<String> stored(Topic topic) {
    return topic.records().stream()
        .map(record -> record.offset() + ":" + record.keyAsString() + "=" + record.valueAsString())
        .toList();
  }

  private static List<String> readToTheEnd(Broker broker, String isolation) {
    try (var consumer = Clients.consumer(broker, "isolation.level", isolation)) {
      consumer.assign(List.of(T0));
      long end = consumer.endOffsets(List.of(T0)).get(T0);
      List<String> read = new ArrayList<>();
      await()
          .pollInSameThread()
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(1))
          .atMost(Duration.ofSeconds(60))
          .until(
              () -> {
                consumer
                    .poll(Duration.ofMillis(20))
                    .forEach(
                        record ->
                            read.add(record.offset() + ":" + record.key() + "=" + record.value()));
                return consumer.position(T0) >= end;
              });
      return read;
    }
  }
}

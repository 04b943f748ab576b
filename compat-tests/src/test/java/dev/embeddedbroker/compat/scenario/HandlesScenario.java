package dev.embeddedbroker.compat.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.kit.internal.remote.RemoteBroker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@link Topic} and {@link Group} give the same answers on every target. */
@EmbeddedBroker
class HandlesScenario {
  private Broker broker;
  private Scene scene;

  @BeforeEach
  void open() {
    scene = new Scene(broker);
  }

  @AfterEach
  void close() throws Exception {
    scene.close();
  }

  /** If the build's wiring broke, every scenario would pass twice on the embedded broker. */
  @Test
  void runMeantForRealKafkaIsOnRealKafka() {
    boolean meant =
        System.getProperty("compat.target") != null
            || !System.getProperty("embeddedbroker.target", "embedded").equals("embedded");

    assertThat(broker instanceof RemoteBroker).isEqualTo(meant);
  }

  @Test
  void handlesMayNameWhatDoesNotExistAndDoNotCreateIt() {
    Topic topic = broker.topic(scene.name("absent"));
    Group group = broker.group(scene.name("absent"));

    assertThat(topic.records()).isEmpty();
    assertThat(topic.endOffsets()).isEmpty();
    assertThatIllegalStateException().isThrownBy(() -> topic.addPartitions(1));
    assertThatThrownBy(() -> topic.awaitRecords(1, Duration.ZERO))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("did not get 1 record(s) within 0 ms: it does not exist");
    assertThat(topic.exists()).isFalse();
    assertThatIllegalArgumentException().isThrownBy(() -> broker.topic("not a name"));
    assertThat(group.committedOffsets()).isEmpty();
    assertThat(group.lag()).isZero();
    assertThat(group.awaitStable(0)).isEmpty();
    assertThatThrownBy(() -> group.awaitCaughtUp(Duration.ZERO))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("it does not exist");
    assertThat(group.exists()).isFalse();
  }

  @Test
  void recordsComeBackAsSent(Producer<byte[], byte[]> producer) {
    Topic topic = broker.topic(scene.topic("orders", 1));
    topic.addPartitions(2);
    long now = System.currentTimeMillis();
    var tombstone =
        new ProducerRecord<byte[], byte[]>(topic.name(), 2, now, new byte[] {0, -1}, null);
    tombstone.headers().add("trace", new byte[] {'a'}).add("trace", null);
    producer.send(tombstone);
    producer.send(new ProducerRecord<>(topic.name(), 2, now - 5, null, new byte[0]));

    List<StoredRecord> records = topic.awaitRecords(2, Scene.PATIENCE);

    assertThat(records)
        .extracting(
            StoredRecord::partition,
            StoredRecord::offset,
            StoredRecord::timestamp,
            record -> record.key(),
            record -> record.value())
        .containsExactly(
            tuple(2, 0L, now, new byte[] {0, -1}, null), tuple(2, 1L, now - 5, null, new byte[0]));
    assertThat(records.get(0).headers())
        .extracting(StoredRecord.Header::valueAsString)
        .containsExactly("a", null);
    assertThat(topic.endOffsets()).isEqualTo(Map.of(0, 0L, 1, 0L, 2, 2L));
    assertThatThrownBy(() -> topic.awaitRecords(3, Duration.ZERO))
        .hasMessageContaining("it has 2, and its partitions end at {0=0, 1=0, 2=2}");
  }

  @Test
  void transactionsShowAsToReadCommittedConsumer() {
    Topic topic = broker.topic(scene.topic("orders", 1));
    Group group = broker.group(scene.name("billing"));
    var consumer = scene.consumer("group.id", group.id());
    TopicPartition partition = new TopicPartition(topic.name(), 0);
    consumer.commitSync(Map.of(partition, new OffsetAndMetadata(0)));
    var producer = scene.producer("transactional.id", scene.name("tx"));
    producer.initTransactions();
    begin(producer, topic, "committed");
    producer.commitTransaction();
    begin(producer, topic, "aborted");
    producer.abortTransaction();
    begin(producer, topic, "open");
    scene.send(topic.name(), 0, "behind");

    assertThat(topic.records())
        .extracting(StoredRecord::valueAsString)
        .containsExactly("committed");
    assertThat(group.lag()).isEqualTo(1);

    producer.commitTransaction();

    assertThat(topic.awaitRecords(3, Scene.PATIENCE))
        .extracting(StoredRecord::offset, StoredRecord::valueAsString)
        .containsExactly(tuple(0L, "committed"), tuple(4L, "open"), tuple(5L, "behind"));
    assertThat(group.lag()).isEqualTo(3);
    consumer.commitSync(Map.of(partition, new OffsetAndMetadata(6)));
    group.awaitCaughtUp(Scene.PATIENCE);
    assertThat(topic.endOffsets()).isEqualTo(Map.of(0, 7L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void groupShowsItsMembersCommitsAndLag(String protocol) {
    String topic = scene.topic("orders", 2);
    PartitionId first = new PartitionId(topic, 0);
    PartitionId second = new PartitionId(topic, 1);
    Group group = broker.group(scene.name("billing"));
    scene.send(topic, 0, "a", "b", "c");
    scene.send(topic, 1, "d");
    var consumer =
        scene.consumer(
            "group.id", group.id(), "group.protocol", protocol, "client.id", "billing-1");
    consumer.subscribe(List.of(topic));
    Scene.poll(consumer, 4);

    assertThat(group.awaitStable(1, Scene.PATIENCE))
        .extracting(Member::memberId, Member::clientId, Member::instanceId, Member::assignment)
        .containsExactly(
            tuple(
                consumer.groupMetadata().memberId(),
                "billing-1",
                Optional.empty(),
                Set.of(first, second)));
    assertThatThrownBy(() -> group.awaitStable(2, Duration.ZERO))
        .hasMessageContaining("it is Stable with the members [billing-1 ");
    assertThat(group.lag()).isEqualTo(4);

    consumer.commitSync(Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(2)));
    assertThat(group.committedOffsets()).isEqualTo(Map.of(first, 2L));
    assertThatThrownBy(() -> group.awaitCaughtUp(Duration.ZERO))
        .hasMessageContaining(
            "lag 1 on "
                + first
                + " (committed 2, end 3); lag 1 on "
                + second
                + " (no commit, end 1)");

    consumer.commitSync();
    group.awaitCaughtUp(Scene.PATIENCE);
    consumer.close();
    assertThat(group.awaitStable(0, Scene.PATIENCE)).isEmpty();
    assertThat(group.exists()).isTrue();
    assertThat(group.committedOffsets()).isEqualTo(Map.of(first, 3L, second, 1L));
  }

  @Test
  void deletedRecordsAreNeitherShownNorLag() {
    String topic = scene.topic("orders", 1);
    TopicPartition partition = new TopicPartition(topic, 0);
    Group group = broker.group(scene.name("billing"));
    scene.send(topic, 0, "a", "b", "c");
    scene.consumer("group.id", group.id()).commitSync(Map.of(partition, new OffsetAndMetadata(0)));

    Scene.get(
        scene.admin().deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(2))).all());

    assertThat(broker.topic(topic).records())
        .extracting(StoredRecord::valueAsString)
        .containsExactly("c");
    assertThat(group.lag()).isEqualTo(1);
  }

  private static void begin(Producer<String, String> producer, Topic topic, String value) {
    producer.beginTransaction();
    Scene.get(producer.send(new ProducerRecord<>(topic.name(), value)));
  }
}

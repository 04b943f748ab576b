package dev.embeddedbroker.compat.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.utils.Utils;

/** Where commits go, and what the next owner makes of them. */
class CommitScenario extends GroupScenarioBase {
  private static final String OFFSETS = "__consumer_offsets";

  @UnderBothProtocols
  void commitsLandOnTheOffsetsPartitionThatTheCoordinatorLeads(Assignor assignor) {
    String topic = scene.topic("orders", 1);
    fill(topic, 1, 3);
    Crew crew = new Crew(scene, "billing", assignor, topic);
    Worker worker = crew.join();
    crew.pollUntil(() -> worker.received().size() == 3);
    var home = new TopicPartition(OFFSETS, Utils.abs(crew.group.hashCode()) % 50);
    var log =
        scene.closing(
            new KafkaConsumer<>(
                scene.config("fetch.max.wait.ms", 50),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer()));
    log.assign(List.of(home));
    log.seek(home, log.endOffsets(List.of(home)).get(home));

    worker.consumer.commitSync();

    List<Long> offsets = new ArrayList<>();
    Scene.waitUntil(
        () -> {
          for (var record : log.poll(Duration.ofMillis(20))) {
            boolean isCommit = ByteBuffer.wrap(record.key()).getShort() == 1;
            if (isCommit
                && new String(record.key(), StandardCharsets.ISO_8859_1).contains(crew.group)) {
              offsets.add(ByteBuffer.wrap(record.value()).getLong(Short.BYTES));
            }
          }
          return !offsets.isEmpty();
        });
    assertThat(offsets).containsExactly(3L);
    TopicDescription offsetsTopic =
        Scene.get(scene.admin().describeTopics(List.of(OFFSETS)).allTopicNames()).get(OFFSETS);
    assertThat(crew.describe().coordinator().id())
        .isEqualTo(offsetsTopic.partitions().get(home.partition()).leader().id());
  }

  @UnderBothProtocols
  void newOwnerResumesFromEveryKindOfCommit(Assignor assignor) {
    String topic = scene.topic("orders", 1);
    Crew crew = new Crew(scene, "billing", assignor, topic);

    Worker automatic = crew.join("enable.auto.commit", true, "auto.commit.interval.ms", 50);
    readsOnly(crew, automatic, topic, "first");
    handOverAt(crew, automatic, topic, 1);

    Worker blocking = crew.join();
    readsOnly(crew, blocking, topic, "second");
    blocking.consumer.commitSync();
    handOverAt(crew, blocking, topic, 2);

    Worker background = crew.join();
    readsOnly(crew, background, topic, "third");
    background.consumer.commitAsync();
    handOverAt(crew, background, topic, 3);

    readsOnly(crew, crew.join(), topic, "fourth");
  }

  private void readsOnly(Crew crew, Worker worker, String topic, String value) {
    scene.send(topic, 0, value);
    crew.pollUntil(() -> worker.received().contains(value));
    assertThat(worker.received()).containsExactly(value);
  }

  // The commit must be there before the close, which could make one of its own.
  private void handOverAt(Crew crew, Worker worker, String topic, long offset) {
    crew.pollUntil(
        () -> {
          OffsetAndMetadata committed =
              Scene.get(
                      scene
                          .admin()
                          .listConsumerGroupOffsets(crew.group)
                          .partitionsToOffsetAndMetadata())
                  .get(new TopicPartition(topic, 0));
          return committed != null && committed.offset() == offset;
        });
    crew.leave(worker);
  }
}

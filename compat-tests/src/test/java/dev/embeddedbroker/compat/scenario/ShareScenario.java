package dev.embeddedbroker.compat.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;

/** Share groups (KIP-932), with the share consumer, the admin client and the group's handle. */
@EmbeddedBroker
class ShareScenario {
  @Test
  void twoMembersShareOnePartition(Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      String topic = scene.topic("jobs", 1);
      Group group = group(broker, scene);
      scene.send(topic, 0, "a", "b", "c", "d", "e");
      var first =
          consumer(scene, topic, "share.acquire.mode", "record_limit", "max.poll.records", 1);
      var second = consumer(scene, topic);
      assertThat(Scene.values(next(first))).containsExactly("a");
      // The first member's client may have fetched ahead, and so hold more than it has returned.
      List<String> rest = new ArrayList<>(Scene.values(next(second)));
      assertThat(rest).endsWith("e");
      assertThat(group.awaitStable(2, Scene.PATIENCE))
          .allSatisfy(
              member -> assertThat(member.assignment()).containsExactly(new PartitionId(topic, 0)));
      assertThat(group.lag()).isEqualTo(5);

      second.commitSync();
      assertThat(group.lag()).isEqualTo(5 - rest.size());
      assertThat(group.committedOffsets())
          .containsExactly(Map.entry(new PartitionId(topic, 0), 0L));
      while (rest.size() < 4) {
        rest.addAll(Scene.values(next(first)));
      }
      assertThat(rest).containsExactlyInAnyOrder("b", "c", "d", "e");
      first.commitSync();
      group.awaitCaughtUp(Scene.PATIENCE);
      assertThat(group.committedOffsets())
          .containsExactly(Map.entry(new PartitionId(topic, 0), 5L));
    }
  }

  @Test
  void rejectedAndOftenReleasedRecordsBecomeDeadLetters(Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      String topic = scene.topic("jobs", 1);
      String letters = scene.topic("dlq.jobs", 1, "errors.deadletterqueue.group.enable", "true");
      Group group =
          group(
              broker,
              scene,
              "share.delivery.count.limit",
              "2",
              "errors.deadletterqueue.topic.name",
              letters,
              "errors.deadletterqueue.copy.record.enable",
              "true");
      scene.send(topic, 0, "ACCEPT", "REJECT", "RELEASE");
      var consumer = consumer(scene, topic, "share.acknowledgement.mode", "explicit");
      List<String> seen = new ArrayList<>();
      while (seen.size() < 4) {
        for (var record : next(consumer)) {
          seen.add(record.value() + " " + record.deliveryCount().orElseThrow());
          consumer.acknowledge(record, AcknowledgeType.valueOf(record.value()));
        }
        consumer.commitSync();
      }

      assertThat(seen).containsExactly("ACCEPT 1", "REJECT 1", "RELEASE 1", "RELEASE 2");
      group.awaitCaughtUp(Scene.PATIENCE);
      var reader = scene.consumer();
      reader.assign(List.of(new TopicPartition(letters, 0)));
      String headers =
          " __dlq.errors.topic=%s __dlq.errors.partition=0 __dlq.errors.offset=%d __dlq.errors.group=%s __dlq.errors.delivery.count=%d __dlq.errors.message=%s";
      assertThat(Scene.poll(reader, 2))
          .map(ShareScenario::withHeaders)
          .containsExactlyInAnyOrder(
              "REJECT" + headers.formatted(topic, 1, group.id(), 1, "Offset rejected by client."),
              "RELEASE"
                  + headers.formatted(
                      topic, 2, group.id(), 2, "Offset delivery count exceeded the threshold."));
    }
  }

  @Test
  void renewedRecordIsReturnedAgainAndClosingReleasesIt(Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      String topic = scene.topic("jobs", 1);
      group(broker, scene);
      scene.send(topic, 0, "slow");
      var first = consumer(scene, topic, "share.acknowledgement.mode", "explicit");
      first.acknowledge(next(first).get(0), AcknowledgeType.RENEW);
      assertThat(next(first).get(0).deliveryCount()).contains((short) 1);
      assertThat(first.acquisitionLockTimeoutMs()).contains(30_000);
      first.close();
      assertThat(next(consumer(scene, topic)).get(0).deliveryCount()).contains((short) 2);
    }
  }

  @Test
  void readCommittedSkipsAbortedRecords(Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      String topic = scene.topic("jobs", 1);
      Group group = group(broker, scene, "share.isolation.level", "read_committed");
      var producer = scene.producer("transactional.id", scene.name("t"));
      producer.initTransactions();
      producer.beginTransaction();
      Scene.get(producer.send(new ProducerRecord<>(topic, "aborted")));
      producer.abortTransaction();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(topic, "committed"));
      producer.commitTransaction();

      var consumer = consumer(scene, topic);
      assertThat(Scene.values(next(consumer))).containsExactly("committed");
      assertThat(group.lag()).isOne();
      consumer.commitSync();
      group.awaitCaughtUp(Scene.PATIENCE);
    }
  }

  @Test
  void groupStartsAtTheLatestUnlessAnAdminMovesIt(Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      String topic = scene.topic("jobs", 1);
      String id = scene.name("workers");
      var partition = new TopicPartition(topic, 0);
      Admin admin = scene.admin();
      scene.send(topic, 0, "early");
      var late = consumer(scene, topic);
      var producer = scene.producer();
      List<String> values = new ArrayList<>();
      Scene.waitUntil(
          () -> {
            producer.send(new ProducerRecord<>(topic, "late"));
            late.poll(Duration.ofMillis(20)).forEach(record -> values.add(record.value()));
            return !values.isEmpty();
          });
      assertThat(values).containsOnly("late");
      assertThatThrownBy(() -> Scene.get(admin.deleteShareGroups(List.of(id)).all()))
          .isInstanceOf(GroupNotEmptyException.class);
      late.close();
      broker.group(id).awaitStable(0, Scene.PATIENCE);

      Scene.get(admin.alterShareGroupOffsets(id, Map.of(partition, 0L)).all());
      assertThat(
              Scene.get(
                      admin
                          .listShareGroupOffsets(Map.of(id, new ListShareGroupOffsetsSpec()))
                          .partitionsToOffsetInfo(id))
                  .get(partition)
                  .startOffset())
          .isZero();
      Scene.get(admin.deleteShareGroupOffsets(id, Set.of(topic)).all());
      assertThat(broker.group(id).committedOffsets()).isEmpty();
      Scene.get(admin.deleteShareGroups(List.of(id)).all());
      assertThat(broker.group(id).exists()).isFalse();
    }
  }

  /** The scene's group, which starts at the earliest offset. Configs are name-value pairs. */
  private static Group group(Broker broker, Scene scene, String... configs) {
    var resource = new ConfigResource(ConfigResource.Type.GROUP, scene.name("workers"));
    List<AlterConfigOp> edits = new ArrayList<>();
    edits.add(
        new AlterConfigOp(
            new ConfigEntry("share.auto.offset.reset", "earliest"), AlterConfigOp.OpType.SET));
    for (int i = 0; i < configs.length; i += 2) {
      edits.add(
          new AlterConfigOp(new ConfigEntry(configs[i], configs[i + 1]), AlterConfigOp.OpType.SET));
    }
    Scene.get(scene.admin().incrementalAlterConfigs(Map.of(resource, edits)).all());
    Scene.waitUntil(
        () ->
            Scene.get(scene.admin().describeConfigs(List.of(resource)).all())
                .get(resource)
                .get("share.auto.offset.reset")
                .value()
                .equals("earliest"));
    return broker.group(resource.name());
  }

  private static KafkaShareConsumer<String, String> consumer(
      Scene scene, String topic, Object... settings) {
    Map<String, Object> config = scene.config(settings);
    config.put("group.id", scene.name("workers"));
    config.put("fetch.max.wait.ms", 50);
    var consumer =
        scene.closing(
            new KafkaShareConsumer<>(config, new StringDeserializer(), new StringDeserializer()));
    consumer.subscribe(List.of(topic));
    return consumer;
  }

  private static List<ConsumerRecord<String, String>> next(
      KafkaShareConsumer<String, String> consumer) {
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    // The polls are short because only a new one returns a record whose lock has been renewed.
    Scene.waitUntil(
        () -> {
          consumer.poll(Duration.ofMillis(20)).forEach(records::add);
          return !records.isEmpty();
        });
    return records;
  }

  private static String withHeaders(ConsumerRecord<String, String> record) {
    return record.value()
        + Stream.of(record.headers().toArray())
            .map(
                header ->
                    " " + header.key() + "=" + new String(header.value(), StandardCharsets.UTF_8))
            .collect(Collectors.joining());
  }
}

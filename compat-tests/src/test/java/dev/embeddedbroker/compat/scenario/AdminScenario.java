package dev.embeddedbroker.compat.scenario;

import static dev.embeddedbroker.compat.scenario.Scene.get;
import static dev.embeddedbroker.compat.scenario.Scene.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.junit.jupiter.api.Test;

@EmbeddedBroker
class AdminScenario {
  @Test
  void aTopicIsCreatedGrownAndDeleted(Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      Admin admin = scene.admin();
      String topic = scene.topic("orders", 2);
      assertThatThrownBy(
              () -> get(admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all()))
          .isInstanceOf(TopicExistsException.class);

      get(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(5))).all());
      waitUntil(() -> describe(admin, topic).partitions().size() == 5);
      assertThat(describe(admin, topic).partitions())
          .allSatisfy(partition -> assertThat(partition.isr()).containsExactly(partition.leader()));

      get(
          admin
              .deleteTopics(TopicCollection.ofTopicIds(List.of(describe(admin, topic).topicId())))
              .all());
      waitUntil(() -> !get(admin.listTopics().names()).contains(topic));
      assertThatThrownBy(() -> describe(admin, topic))
          .isInstanceOf(UnknownTopicOrPartitionException.class);
    }
  }

  @Test
  void anAlteredConfigTakesEffect(Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      Admin admin = scene.admin();
      String topic = scene.topic("orders", 1, "max.message.bytes", "100");
      var producer = scene.producer("enable.idempotence", false);
      var large = new ProducerRecord<String, String>(topic, "x".repeat(200));
      assertThatThrownBy(() -> get(producer.send(large)))
          .isInstanceOf(RecordTooLargeException.class);

      ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
      get(
          admin
              .incrementalAlterConfigs(
                  Map.of(
                      resource,
                      List.of(
                          new AlterConfigOp(
                              new ConfigEntry("max.message.bytes", null),
                              AlterConfigOp.OpType.DELETE))))
              .all());
      waitUntil(
          () ->
              get(admin.describeConfigs(List.of(resource)).all())
                  .get(resource)
                  .get("max.message.bytes")
                  .isDefault());
      await()
          .atMost(Scene.PATIENCE)
          .ignoreException(RecordTooLargeException.class)
          .until(() -> get(producer.send(large)).offset() == 0);
    }
  }

  @Test
  void anOperatorSeesTheCluster(Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      Admin admin = scene.admin();
      String topic = scene.topic("orders", 1);
      scene.send(topic, 0, "tea");
      int node = get(admin.describeCluster().controller()).id();

      assertThat(get(admin.describeLogDirs(List.of(node)).allDescriptions()).get(node).values())
          .singleElement()
          .satisfies(
              directory ->
                  assertThat(directory.replicaInfos().get(new TopicPartition(topic, 0)).size())
                      .isEqualTo(71));
      assertThat(get(admin.describeMetadataQuorum().quorumInfo()).leaderId()).isEqualTo(node);
      assertThat(get(admin.listPartitionReassignments().reassignments())).isEmpty();
      assertThat(get(admin.listConfigResources().all()))
          .contains(new ConfigResource(ConfigResource.Type.TOPIC, topic));
    }
  }

  private static TopicDescription describe(Admin admin, String topic) {
    return get(admin.describeTopics(List.of(topic)).allTopicNames()).get(topic);
  }
}

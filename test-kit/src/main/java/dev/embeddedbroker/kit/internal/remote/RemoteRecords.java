package dev.embeddedbroker.kit.internal.remote;

import dev.embeddedbroker.internal.shared.text.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.kafka.clients.admin.DeletedRecords;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.PolicyViolationException;

/**
 * Empties the topics of real Kafka under running consumers, which deleting the topics would upset.
 */
public final class RemoteRecords {
  private RemoteRecords() {}

  /** Without {@code everyTopic}, only topics that the tests are known to have made are touched. */
  public static void deleteOnceRead(RemoteBroker broker, boolean everyTopic) {
    Optional<String> leftOver;
    try {
      leftOver = broker.idle().beforeReset();
    } finally {
      delete(broker, everyTopic);
    }
    if (leftOver.isPresent()) {
      throw new AssertionError(Words.message(leftOver.get()));
    }
  }

  private static void delete(RemoteBroker broker, boolean everyTopic) {
    RemoteCluster cluster = broker.cluster();
    List<TopicPartition> partitions =
        (everyTopic ? cluster.topicNames() : broker.creations().topics())
            .stream().flatMap(topic -> cluster.partitions(topic).stream()).toList();
    Map<TopicPartition, Long> starts = cluster.startOffsets(partitions);
    Map<TopicPartition, RecordsToDelete> filled = new HashMap<>();
    cluster
        .endOffsets(partitions)
        .forEach(
            (partition, end) -> {
              if (!end.equals(starts.get(partition))) {
                filled.put(partition, RecordsToDelete.beforeOffset(end));
              }
            });
    if (!filled.isEmpty()) {
      cluster
          .admin()
          .deleteRecords(filled)
          .lowWatermarks()
          .forEach(
              (partition, answer) ->
                  lowWatermark(cluster, answer).ifPresent(start -> starts.put(partition, start)));
    }
    broker.testStartsAt(starts);
  }

  /** Deletes those that exist, and returns once they are gone. */
  public static void deleteTopics(RemoteBroker broker, List<String> topics) {
    RemoteCluster cluster = broker.cluster();
    List<String> existing = cluster.topicNames().stream().filter(topics::contains).toList();
    cluster.get(cluster.admin().deleteTopics(existing).all());
    Polling.until(
        "delete " + existing, () -> cluster.topicNames().stream().noneMatch(existing::contains));
  }

  /** For a group whose members have stopped and not left. */
  public static void removeMembers(RemoteBroker broker, String groupId) {
    RemoteCluster cluster = broker.cluster();
    cluster.get(
        cluster
            .admin()
            .removeMembersFromConsumerGroup(groupId, new RemoveMembersFromConsumerGroupOptions())
            .all());
  }

  private static OptionalLong lowWatermark(
      RemoteCluster cluster, KafkaFuture<DeletedRecords> deletion) {
    try {
      return OptionalLong.of(cluster.get(deletion).lowWatermark());
    } catch (PolicyViolationException compactedTopic) {
      return OptionalLong.empty();
    }
  }
}

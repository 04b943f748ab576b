package dev.embeddedbroker.kit.internal.remote;

import dev.embeddedbroker.Group;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.PolicyViolationException;

/**
 * Empties the topics of real Kafka under running consumers, which deleting the topics would upset.
 */
public final class RemoteRecords {
  private static final Duration DRAIN = Duration.ofSeconds(5);

  private final RemoteBroker broker;
  private final boolean everyTopic;
  private final Set<String> stuck = new HashSet<>();

  /** Without {@code everyTopic}, only topics that the tests are known to have made are touched. */
  public RemoteRecords(RemoteBroker broker, boolean everyTopic) {
    this.broker = broker;
    this.everyTopic = everyTopic;
  }

  /** Gives the groups a few seconds to read what is there now. Returns whether any was deleted. */
  public boolean deleteOnceReadBy(List<String> groups) {
    RemoteCluster cluster = broker.cluster();
    List<TopicPartition> partitions =
        (everyTopic ? cluster.topicNames() : broker.creations().topics())
            .stream().flatMap(topic -> cluster.partitions(topic).stream()).toList();
    Map<TopicPartition, Long> starts =
        cluster.offsets(partitions, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    Map<TopicPartition, RecordsToDelete> filled = new HashMap<>();
    cluster
        .endOffsets(partitions)
        .forEach(
            (partition, end) -> {
              if (!end.equals(starts.get(partition))) {
                filled.put(partition, RecordsToDelete.beforeOffset(end));
              }
            });
    if (filled.isEmpty()) {
      return false;
    }
    groups.forEach(this::drain);
    boolean deleted = false;
    for (KafkaFuture<?> answer : cluster.admin().deleteRecords(filled).lowWatermarks().values()) {
      deleted |= succeeded(answer);
    }
    return deleted;
  }

  private boolean succeeded(KafkaFuture<?> deletion) {
    try {
      broker.cluster().get(deletion);
      return true;
    } catch (PolicyViolationException compactedTopic) {
      return false;
    }
  }

  private void drain(String id) {
    Group group = broker.group(id);
    try {
      if (!stuck.contains(id) && !group.members().isEmpty() && group.lag() > 0) {
        group.awaitCaughtUp(DRAIN);
      }
    } catch (AssertionError neverCommits) {
      stuck.add(id);
    }
  }
}

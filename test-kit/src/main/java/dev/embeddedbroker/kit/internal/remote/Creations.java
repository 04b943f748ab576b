package dev.embeddedbroker.kit.internal.remote;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The topics and groups that one test is known to have made on a real cluster. */
public final class Creations {
  private final RemoteCluster cluster;
  private final Set<String> topics = ConcurrentHashMap.newKeySet();
  private final Set<String> groups = ConcurrentHashMap.newKeySet();
  private final List<Map.Entry<String, KafkaFuture<Void>>> attempts = new CopyOnWriteArrayList<>();

  public Creations(RemoteCluster cluster) {
    this.cluster = cluster;
  }

  public void addGroup(String id) {
    groups.add(id);
  }

  void addTopic(String name) {
    topics.add(name);
  }

  /** Only an answer of success shows that the topic is the test's own. */
  void addTopicIfCreated(String name, KafkaFuture<Void> answer) {
    attempts.add(Map.entry(name, answer));
  }

  /** Creates declared topics, and refuses one that is already there. */
  void create(List<NewTopic> declared) {
    if (declared.isEmpty()) {
      return;
    }
    Map<String, KafkaFuture<Void>> answers = cluster.admin().createTopics(declared).values();
    RuntimeException failure = null;
    // Every answer is read, so that all that was made is known even if one topic fails.
    for (NewTopic topic : declared) {
      try {
        cluster.get(Objects.requireNonNull(answers.get(topic.name())));
        topics.add(topic.name());
      } catch (TopicExistsException e) {
        failure =
            new IllegalStateException(
                "The declared topic \""
                    + topic.name()
                    + "\" already exists on "
                    + cluster.skips().target()
                    + ". It was left as it is: delete it, or declare another name.",
                e);
      } catch (KafkaException e) {
        failure =
            new IllegalStateException(
                "Cannot create the declared topic \""
                    + topic.name()
                    + "\" on "
                    + cluster.skips().target()
                    + ": "
                    + e.getMessage(),
                e);
      }
    }
    if (failure != null) {
      throw failure;
    }
    declared.forEach(topic -> cluster.awaitPartitions(topic.name(), topic.numPartitions()));
  }

  Set<String> topics() {
    attempts.stream()
        .filter(
            attempt ->
                attempt.getValue().isDone() && !attempt.getValue().isCompletedExceptionally())
        .forEach(attempt -> topics.add(attempt.getKey()));
    return Set.copyOf(topics);
  }

  /** Deletes them, and waits until the topics' names are free. */
  public void delete() {
    Set<String> topics = topics();
    try {
      if (!groups.isEmpty()) {
        cluster
            .admin()
            .deleteConsumerGroups(groups)
            .deletedGroups()
            .values()
            .forEach(this::awaitDeletion);
      }
    } finally {
      if (!topics.isEmpty()) {
        topics.stream()
            .map(topic -> cluster.admin().deleteTopics(List.of(topic)).all())
            .toList()
            .forEach(this::awaitDeletion);
        Polling.until(
            "delete the topics " + topics,
            () -> Collections.disjoint(cluster.topicNames(), topics));
      }
    }
  }

  private void awaitDeletion(KafkaFuture<Void> answer) {
    try {
      cluster.get(answer);
    } catch (UnknownTopicOrPartitionException
        | GroupIdNotFoundException
        | GroupNotEmptyException
        | GroupAuthorizationException harmless) {
      // Gone already, or a group with a made-up id, which no later test can meet.
    }
  }
}

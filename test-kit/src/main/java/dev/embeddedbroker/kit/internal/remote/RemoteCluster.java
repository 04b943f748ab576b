package dev.embeddedbroker.kit.internal.remote;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** A connection to real Kafka, which the tests on it share. */
public final class RemoteCluster implements AutoCloseable {
  /** How long the cluster gets for a step that is no wait of the test's own. */
  static final Duration PATIENCE = Duration.ofSeconds(60);

  private static final int FIRST_ANSWER_MILLIS = 30_000;

  private final Map<String, Object> clientConfig;
  private final Skips skips;
  private final Admin admin;
  private boolean reached;
  private @Nullable KafkaException unreachable;

  public RemoteCluster(Map<String, Object> clientConfig, Skips skips) {
    this.clientConfig = Map.copyOf(clientConfig);
    this.skips = skips;
    Map<String, Object> config = new HashMap<>(Map.of("retry.backoff.ms", "20"));
    config.putAll(clientConfig);
    try {
      admin = Admin.create(config);
    } catch (KafkaException e) {
      throw unusable(e);
    }
  }

  public Admin admin() {
    return admin;
  }

  public Skips skips() {
    return skips;
  }

  Map<String, Object> clientConfig() {
    return clientConfig;
  }

  /** Asks once, so that a wrong address costs one time-out and not one for each test. */
  public synchronized void requireReachable() {
    if (!reached && unreachable == null) {
      DescribeClusterOptions options = new DescribeClusterOptions();
      if (!clientConfig.containsKey("default.api.timeout.ms")) {
        options.timeoutMs(FIRST_ANSWER_MILLIS);
      }
      try {
        get(admin.describeCluster(options).nodes());
        reached = true;
      } catch (KafkaException e) {
        unreachable = e;
      }
    }
    if (unreachable != null) {
      throw unusable(unreachable);
    }
  }

  /** Waits for an answer of the admin client, which has its own deadline, and unwraps a failure. */
  public <T> T get(KafkaFuture<T> answer) {
    try {
      return answer.get();
    } catch (InterruptedException e) {
      throw Polling.interrupted(e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new KafkaException(e.getCause());
    }
  }

  /** A topic's partitions in order; none if it does not exist. */
  List<TopicPartition> partitions(String topic) {
    return describe(topic).map(RemoteCluster::partitionsOf).orElse(List.of());
  }

  Optional<TopicDescription> describe(String topic) {
    try {
      var answer =
          (KafkaFuture<?>)
              Renamed.call(admin.describeTopics(List.of(topic)), "allTopicNames", "all");
      return Optional.ofNullable((TopicDescription) ((Map<?, ?>) get(answer)).get(topic));
    } catch (UnknownTopicOrPartitionException | InvalidTopicException absent) {
      return Optional.empty();
    }
  }

  static List<TopicPartition> partitionsOf(TopicDescription topic) {
    return IntStream.range(0, topic.partitions().size())
        .mapToObj(index -> new TopicPartition(topic.name(), index))
        .toList();
  }

  Map<TopicPartition, Long> offsets(
      Collection<TopicPartition> partitions, OffsetSpec spec, IsolationLevel isolation) {
    Map<TopicPartition, OffsetSpec> query = new HashMap<>();
    partitions.forEach(partition -> query.put(partition, spec));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    if (!query.isEmpty()) {
      get(admin.listOffsets(query, new ListOffsetsOptions(isolation)).all())
          .forEach((partition, info) -> offsets.put(partition, info.offset()));
    }
    return offsets;
  }

  Map<TopicPartition, Long> endOffsets(Collection<TopicPartition> partitions) {
    return offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
  }

  Map<TopicPartition, Long> startOffsets(Collection<TopicPartition> partitions) {
    return offsets(partitions, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** Waits until that many partitions have leaders that answer. */
  void awaitPartitions(String topic, int count) {
    Polling.until(
        "bring up topic \"" + topic + "\"",
        () -> {
          try {
            List<TopicPartition> partitions = partitions(topic);
            return partitions.size() >= count && endOffsets(partitions).size() >= count;
          } catch (RetriableException notYet) {
            return false;
          }
        });
  }

  /** The names of the topics, without Kafka's internal ones. */
  SortedSet<String> topicNames() {
    return new TreeSet<>(get(admin.listTopics().names()));
  }

  /** The ids of the groups of every kind that the user's kafka-clients can list. */
  SortedSet<String> groupIds() {
    return groupIdsBut(id -> false);
  }

  /** As {@link #groupIds}, without those of the chosen groups that have no members. */
  SortedSet<String> groupIdsBut(Predicate<String> unwantedIfEmpty) {
    Object result = Renamed.call(admin, "listGroups", "listConsumerGroups");
    SortedSet<String> ids = new TreeSet<>();
    for (Object listing : (Collection<?>) get((KafkaFuture<?>) Renamed.call(result, "all"))) {
      String id = (String) Renamed.call(listing, "groupId");
      var state = (Optional<?>) Renamed.call(listing, "groupState", "state");
      if (!(unwantedIfEmpty.test(id) && state.map(Object::toString).orElse("").equals("Empty"))) {
        ids.add(id);
      }
    }
    return ids;
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private RuntimeException unusable(KafkaException failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return new IllegalStateException(
        "Cannot use Kafka at "
            + clientConfig.get("bootstrap.servers")
            + ", which embeddedbroker.target names: "
            + cause.getMessage(),
        failure);
  }
}

package dev.embeddedbroker.kit.internal.remote;

import dev.embeddedbroker.NewRecord;
import dev.embeddedbroker.Node;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.internal.shared.text.Names;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.wait.AbstractTopic;
import dev.embeddedbroker.internal.shared.wait.RecordMatches;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** A {@link Topic} on real Kafka. */
final class RemoteTopic extends AbstractTopic {
  private final RemoteBroker broker;
  private final String name;
  private final IsolationLevel isolation;

  RemoteTopic(RemoteBroker broker, String name) {
    this(broker, name, IsolationLevel.READ_COMMITTED);
  }

  private RemoteTopic(RemoteBroker broker, String name, IsolationLevel isolation) {
    super(broker.defaultTimeout());
    this.isolation = isolation;
    this.broker = broker;
    this.name = name;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public int partitionCount() {
    return broker.cluster().partitions(name).size();
  }

  @Override
  public Map<Integer, Long> endOffsets() {
    RemoteCluster cluster = broker.cluster();
    Map<Integer, Long> ends = new TreeMap<>();
    cluster
        .endOffsets(cluster.partitions(name))
        .forEach((partition, end) -> ends.put(partition.partition(), end));
    return Collections.unmodifiableMap(ends);
  }

  @Override
  public List<StoredRecord> records() {
    return read(readable());
  }

  @Override
  public List<StoredRecord> awaitRecords(int count, Duration timeout) {
    if (count < 0) {
      throw new IllegalArgumentException("Cannot wait for " + count + " records");
    }
    return Polling.await(
        timeout,
        () ->
            Optional.of(readable())
                .filter(now -> now.offsetCount() >= count)
                .map(this::read)
                .filter(records -> records.size() >= count),
        () ->
            "Topic \""
                + name
                + "\" did not get "
                + count
                + " record(s) within "
                + Words.duration(timeout)
                + ": "
                + describe());
  }

  @Override
  public Node leader(int partition) {
    throw broker.embeddedOnly("Topic.leader()");
  }

  @Override
  public void moveLeader(int partition, int nodeId) {
    throw broker.embeddedOnly("Topic.moveLeader()");
  }

  @Override
  public void compact() {
    throw broker.embeddedOnly("Topic.compact()");
  }

  @Override
  protected List<StoredRecord> await(RecordMatches matches, Duration timeout) {
    RemoteCluster cluster = broker.cluster();
    // By id, because a topic that is created again starts again at offset 0.
    Map<Uuid, Map<TopicPartition, Long>> readUpTo = new HashMap<>();
    return Polling.await(
        timeout,
        () -> {
          cluster
              .describe(name)
              .ifPresent(
                  topic -> {
                    Map<TopicPartition, Long> from =
                        readUpTo.computeIfAbsent(topic.topicId(), id -> new HashMap<>());
                    ReadableRecords fresh =
                        new ReadableRecords(
                            cluster, RemoteCluster.partitionsOf(topic), from, isolation);
                    fresh.forEach(record -> matches.offer(ReadableRecords.stored(record)));
                    from.putAll(fresh.ends());
                  });
          return matches.result().map(RemoteTopic::byTime);
        },
        () ->
            exists() ? matches.failure(name, timeout) : matches.failure(name, timeout, describe()));
  }

  @Override
  protected StoredRecord store(
      List<NewRecord> records, int leastPartitions, Age age, IntFunction<String> failureAt) {
    return new RemoteWrite(broker, name, failureAt).store(records, leastPartitions);
  }

  @Override
  public void assertNeverReceives(Predicate<? super StoredRecord> unwanted) {
    broker.endChecks().neverReceives(name, new RemoteArrivals(broker, name, isolation), unwanted);
  }

  @Override
  public Topic includingUncommitted() {
    return new RemoteTopic(broker, name, IsolationLevel.READ_UNCOMMITTED);
  }

  @Override
  public void addPartitions(int count) {
    if (count < 1) {
      throw new IllegalArgumentException("Cannot add " + count + " partitions");
    }
    int before = partitionCount();
    if (before == 0) {
      throw new IllegalStateException("Topic \"" + name + "\" does not exist");
    }
    RemoteCluster cluster = broker.cluster();
    cluster.get(
        cluster
            .admin()
            .createPartitions(Map.of(name, NewPartitions.increaseTo(before + count)))
            .all());
    cluster.awaitPartitions(name, before + count);
  }

  private ReadableRecords readable() {
    RemoteCluster cluster = broker.cluster();
    return new ReadableRecords(cluster, cluster.partitions(name), Map.of(), isolation);
  }

  private List<StoredRecord> read(ReadableRecords readable) {
    List<StoredRecord> records = new ArrayList<>();
    readable.forEach(record -> records.add(ReadableRecords.stored(record)));
    return byTime(records);
  }

  /** Kafka keeps no order across partitions; timestamps come nearest to that of arrival. */
  private static List<StoredRecord> byTime(List<StoredRecord> read) {
    record Timed(long time, StoredRecord record) {}
    List<Timed> records = new ArrayList<>();
    Map<Integer, Long> latest = new HashMap<>();
    for (StoredRecord record : read) {
      records.add(
          new Timed(latest.merge(record.partition(), record.timestamp(), Math::max), record));
    }
    return records.stream()
        .sorted(
            Comparator.comparingLong(Timed::time)
                .thenComparingInt(timed -> timed.record().partition()))
        .map(Timed::record)
        .toList();
  }

  private String describe() {
    return exists()
        ? "it has "
            + records().size()
            + ", and its partitions end at {"
            + Words.some(endOffsets().entrySet(), 20)
            + "}."
        : "it does not exist. The topics are "
            + Names.mostLike(name, broker.cluster().topicNames())
            + ".";
  }
}

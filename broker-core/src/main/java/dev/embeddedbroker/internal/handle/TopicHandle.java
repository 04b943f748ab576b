package dev.embeddedbroker.internal.handle;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.NewRecord;
import dev.embeddedbroker.Node;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.CleanupPolicy;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.loop.Assembly;
import dev.embeddedbroker.internal.loop.Loop;
import dev.embeddedbroker.internal.shared.text.Names;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.wait.AbstractTopic;
import dev.embeddedbroker.internal.shared.wait.RecordMatches;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/** The embedded {@link Topic}. */
public final class TopicHandle extends AbstractTopic {
  private final Broker broker;
  private final Loop loop;
  private final Verification verification;
  private final String name;
  private final boolean committedOnly;

  public TopicHandle(Broker broker, Loop loop, Verification verification, String name) {
    this(broker, loop, verification, name, true);
  }

  private TopicHandle(
      Broker broker, Loop loop, Verification verification, String name, boolean committedOnly) {
    super(loop.defaultTimeout());
    this.broker = broker;
    this.loop = loop;
    this.verification = verification;
    this.committedOnly = committedOnly;
    this.name = name;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public int partitionCount() {
    return loop.call(parts -> partitions(parts).size());
  }

  @Override
  public Map<Integer, Long> endOffsets() {
    readBack();
    return loop.call(this::endOffsets);
  }

  @Override
  public List<StoredRecord> records() {
    loop.waits.beforeLook();
    return recordsNow();
  }

  @Override
  protected List<StoredRecord> recordsNow() {
    readBack();
    return peek();
  }

  /** As {@link #records}, but the test does not count as their reader. */
  public List<StoredRecord> peek() {
    return loop.call(this::visible).decode();
  }

  @Override
  public List<StoredRecord> awaitRecords(int count, Duration timeout) {
    if (count < 0) {
      throw new IllegalArgumentException("Cannot wait for " + count + " records");
    }
    readBack();
    return loop.await(
            name,
            timeout,
            parts -> visibleCount(parts) >= count ? Optional.of(visible(parts)) : Optional.empty(),
            parts ->
                "Topic \""
                    + name
                    + "\" did not get "
                    + count
                    + " record(s) within "
                    + Words.duration(timeout)
                    + ": "
                    + describe(parts)
                    + hints(parts))
        .decode();
  }

  @Override
  protected List<StoredRecord> await(RecordMatches matches, Duration timeout) {
    readBack();
    NewBatches batches = new NewBatches(name, this::isVisible);
    return loop.await(
        name,
        timeout,
        batches::next,
        snapshot -> {
          snapshot.visit(matches::wantsMore, matches::offer);
          return matches.result();
        },
        parts ->
            (partitions(parts).isEmpty()
                    ? matches.failure(name, timeout, describe(parts))
                    : matches.failure(name, timeout))
                + hints(parts));
  }

  @Override
  protected StoredRecord store(
      List<NewRecord> records, int leastPartitions, Age age, IntFunction<String> failureAt) {
    loop.waits.beforeSend(name);
    return loop.call(
        parts -> {
          StoredRecord last =
              new DirectWrite(parts, name, age, failureAt).store(records, leastPartitions);
          loop.changed();
          return last;
        });
  }

  @Override
  public void assertNeverReceives(Predicate<? super StoredRecord> unwanted) {
    readBack();
    loop.readPendingInput();
    verification.checks.neverReceives(name, new TopicArrivals(loop, name, committedOnly), unwanted);
  }

  @Override
  public Topic includingUncommitted() {
    return new TopicHandle(broker, loop, verification, name, false);
  }

  @Override
  public void addPartitions(int count) {
    if (count < 1) {
      throw new IllegalArgumentException("Cannot add " + count + " partitions");
    }
    loop.change(
        parts -> {
          Cluster cluster = parts.domain.cluster();
          ClusterTopic topic = existing(parts);
          cluster.addPartitions(
              topic, cluster.place(count, topic.partitions().get(0).replicas().size()));
        });
  }

  @Override
  public Node leader(int partition) {
    int leader = loop.call(parts -> existing(parts, partition).leader());
    if (leader == Partition.NO_LEADER) {
      throw new IllegalStateException(new PartitionId(name, partition) + " has no leader");
    }
    return broker.node(leader);
  }

  @Override
  public void moveLeader(int partition, int nodeId) {
    loop.change(parts -> parts.leadership().moveLeader(existing(parts, partition), nodeId));
  }

  @Override
  public void compact() {
    loop.change(
        parts -> {
          ClusterTopic topic = existing(parts);
          if (!CleanupPolicy.COMPACT.appliesTo(topic.config())) {
            throw new IllegalStateException(
                "Topic \""
                    + name
                    + "\" cannot be compacted: its cleanup.policy is \""
                    + topic.config().getString("cleanup.policy")
                    + "\"");
          }
          long now = parts.domain.time().now();
          topic.partitions().stream()
              .filter(Partition::hasLog)
              .forEach(partition -> partition.log().compactor().compact(topic.config(), now));
        });
  }

  private void readBack() {
    verification.idle.inputs().readBack(name);
  }

  private ClusterTopic existing(Assembly parts) {
    ClusterTopic topic = parts.domain.cluster().topic(name);
    if (topic == null) {
      throw new IllegalStateException("Topic \"" + name + "\" does not exist");
    }
    return topic;
  }

  private Partition existing(Assembly parts, int index) {
    Partition partition = existing(parts).partition(index);
    if (partition == null) {
      throw new IllegalArgumentException("Topic \"" + name + "\" has no partition " + index);
    }
    return partition;
  }

  private List<Partition> partitions(Assembly parts) {
    ClusterTopic topic = parts.domain.cluster().topic(name);
    return topic == null ? List.of() : topic.partitions();
  }

  private Map<Integer, Long> endOffsets(Assembly parts) {
    Map<Integer, Long> ends = new TreeMap<>();
    partitions(parts)
        .forEach(partition -> ends.put(partition.index(), partition.log().endOffset()));
    return Collections.unmodifiableMap(ends);
  }

  private TopicSnapshot visible(Assembly parts) {
    return TopicSnapshot.of(parts.domain.cluster().topic(name), partition -> 0, this::isVisible);
  }

  private long visibleCount(Assembly parts) {
    return partitions(parts).stream().mapToLong(partition -> visibleCount(partition.log())).sum();
  }

  private long visibleCount(PartitionLog log) {
    return committedOnly
        ? log.countCommittedFrom(0)
        : log.batchesFrom(log.startOffset()).stream()
            .filter(batch -> !batch.isControl())
            .mapToLong(batch -> batch.recordCount() - batch.countBefore(log.startOffset()))
            .sum();
  }

  private boolean isVisible(PartitionLog log, Batch batch) {
    return committedOnly ? log.isCommittedData(batch) : !batch.isControl();
  }

  private String hints(Assembly parts) {
    if (parts.removed.of(name).isEmpty()) {
      return parts.reporter().hints(Set.of(name));
    }
    // With no client at all, the only other hint would blame the application's address.
    return "\nHint: Records of this topic have expired, or were compacted or deleted, during the test."
        + (parts.journal.requests().isEmpty() ? "" : parts.reporter().hints(Set.of(name)));
  }

  private String describe(Assembly parts) {
    if (partitions(parts).isEmpty()) {
      return "it does not exist. The topics are "
          + Names.mostLike(
              name, parts.domain.cluster().topics().stream().map(ClusterTopic::name).toList())
          + ".";
    }
    return "it has "
        + visibleCount(parts)
        + ", and its partitions end at {"
        + Words.some(endOffsets(parts).entrySet(), 20)
        + "}.";
  }
}

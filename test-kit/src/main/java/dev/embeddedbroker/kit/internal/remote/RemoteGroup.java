package dev.embeddedbroker.kit.internal.remote;

import dev.embeddedbroker.Fault;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.Member;
import dev.embeddedbroker.Node;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.Rebalance;
import dev.embeddedbroker.Rival;
import dev.embeddedbroker.internal.shared.text.Names;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.time.Deadline;
import dev.embeddedbroker.internal.shared.wait.Backlog;
import dev.embeddedbroker.internal.shared.wait.CaughtUp;
import dev.embeddedbroker.internal.shared.wait.PositionWait;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** A {@link Group} on real Kafka. */
final class RemoteGroup implements Group {
  private final RemoteBroker broker;
  private final String id;
  private volatile Set<String> lastTopics = Set.of();
  private volatile List<Member> placed = List.of();

  RemoteGroup(RemoteBroker broker, String id) {
    this.broker = broker;
    this.id = id;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public boolean exists() {
    return view().exists();
  }

  @Override
  public List<Member> members() {
    return view().members();
  }

  @Override
  public Map<PartitionId, Long> committedOffsets() {
    Map<PartitionId, Long> offsets = new TreeMap<>();
    commits(view())
        .forEach(
            (partition, offset) ->
                offsets.put(new PartitionId(partition.topic(), partition.partition()), offset));
    return Collections.unmodifiableMap(offsets);
  }

  @Override
  public long lag() {
    return lagByPartition(view()).values().stream().mapToLong(Long::longValue).sum();
  }

  @Override
  public List<Member> awaitStable(int members) {
    return awaitStable(members, broker.defaultTimeout());
  }

  @Override
  public List<Member> awaitStable(int members, Duration timeout) {
    if (members < 0) {
      throw new IllegalArgumentException("Cannot wait for " + members + " members");
    }
    Deadline deadline = new Deadline(timeout);
    Settling settling = new Settling();
    return Polling.await(
        timeout,
        () ->
            Optional.of(view())
                .filter(GroupView::isSettled)
                .filter(now -> now.members().size() == members)
                .filter(now -> deadline.hasPassed() || settling.isOver(now))
                .map(GroupView::members),
        () ->
            "Group \""
                + id
                + "\" was not stable with "
                + members
                + " member(s) within "
                + Words.duration(timeout)
                + ": "
                + describe());
  }

  @Override
  public void awaitCaughtUp() {
    awaitCaughtUp(broker.defaultTimeout());
  }

  @Override
  public void awaitCaughtUp(Duration timeout) {
    Polling.await(
        timeout,
        () ->
            Optional.of(view())
                .filter(now -> CaughtUp.holds(!now.isSettled(), lagByPartition(now))),
        () ->
            "Group \""
                + id
                + "\" did not catch up within "
                + Words.duration(timeout)
                + ": "
                + whyBehind());
  }

  @Override
  public List<Rebalance> rebalances() {
    throw broker.embeddedOnly("Group.rebalances()");
  }

  @Override
  public Fault rebalanceBeforeNextCommit() {
    throw broker.embeddedOnly("Group.rebalanceBeforeNextCommit()");
  }

  @Override
  public void forceRebalance() {
    throw broker.embeddedOnly("Group.forceRebalance()");
  }

  @Override
  public void evict(Member member) {
    throw broker.embeddedOnly("Group.evict()");
  }

  @Override
  public Rival addRival() {
    throw broker.embeddedOnly("Group.addRival()");
  }

  @Override
  public Node coordinator() {
    throw broker.embeddedOnly("Group.coordinator()");
  }

  @Override
  public void moveCoordinator(int nodeId) {
    throw broker.embeddedOnly("Group.moveCoordinator()");
  }

  @Override
  public Fault holdRebalance() {
    throw broker.embeddedOnly("Group.holdRebalance()");
  }

  @Override
  public void rewind() {
    throw broker.embeddedOnly("Group.rewind()");
  }

  @Override
  public void rewind(Map<PartitionId, Long> offsets) {
    throw broker.embeddedOnly("Group.rewind()");
  }

  @Override
  public String toString() {
    return "Group " + id;
  }

  GroupView view() {
    GroupView view = GroupView.of(broker.cluster(), id);
    if (!view.topics().isEmpty()) {
      lastTopics = view.topics();
    }
    return view;
  }

  /** A group that has yet to be assigned anything may be behind on anything. */
  boolean isBehind(GroupView view) {
    Set<String> subscribed = lastTopics;
    return subscribed.isEmpty()
        ? !view.isSettled()
        : lagByPartition(view).entrySet().stream()
            .anyMatch(lag -> lag.getValue() > 0 && subscribed.contains(lag.getKey().topic()));
  }

  String whyBehind() {
    return describeLag()
        + describe()
        + (Backlog.isStreams(view().members())
            ? "\nHint: Kafka Streams commits every commit.interval.ms; the default is 30 s. broker.streamsConfig(id) shortens it."
            : "");
  }

  private Map<TopicPartition, Long> commits(GroupView view) {
    RemoteCluster cluster = broker.cluster();
    if (view.isShareGroup()) {
      return RemoteShareGroup.startOffsets(cluster, id);
    }
    Map<TopicPartition, Long> commits = new HashMap<>();
    cluster
        .get(cluster.admin().listConsumerGroupOffsets(id).partitionsToOffsetAndMetadata())
        .forEach(
            (partition, commit) -> {
              if (commit != null) {
                commits.put(partition, commit.offset());
              }
            });
    return commits;
  }

  private Map<TopicPartition, Long> lagByPartition(GroupView view) {
    RemoteCluster cluster = broker.cluster();
    Map<TopicPartition, Long> commits = commits(view);
    Set<String> subscribed = new HashSet<>(lastTopics);
    if (view.members().isEmpty() && !view.onlyCommits()) {
      commits.keySet().forEach(partition -> subscribed.add(partition.topic()));
    }
    Map<String, Integer> counts = new HashMap<>();
    ToIntFunction<String> partitionCount =
        topic -> counts.computeIfAbsent(topic, name -> cluster.partitions(name).size());
    Map<TopicPartition, Long> lag =
        new TreeMap<>(
            Comparator.comparing(TopicPartition::topic)
                .thenComparingInt(TopicPartition::partition));
    // An assignment can outlive its topic.
    CaughtUp.partitions(
            commits.keySet().stream()
                .map(each -> new PartitionId(each.topic(), each.partition()))
                .toList(),
            view.members(),
            subscribed,
            partitionCount)
        .stream()
        .filter(each -> each.partition() < partitionCount.applyAsInt(each.topic()))
        .forEach(each -> lag.put(new TopicPartition(each.topic(), each.partition()), 0L));
    new ReadableRecords(cluster, lag.keySet(), commits, IsolationLevel.READ_COMMITTED)
        .forEach(
            record ->
                lag.merge(new TopicPartition(record.topic(), record.partition()), 1L, Long::sum));
    if (view.isShareGroup()) {
      // Records past the start offset may be finished already.
      RemoteShareGroup.unfinished(cluster, id)
          .forEach(
              (partition, most) ->
                  lag.computeIfPresent(
                      partition, (same, count) -> Math.max(0, Math.min(count, most))));
    }
    return lag;
  }

  private String describeLag() {
    Map<TopicPartition, Long> lag = lagByPartition(view());
    Map<TopicPartition, Long> commits = commits(view());
    Map<TopicPartition, Long> ends = broker.cluster().endOffsets(lag.keySet());
    return lag.keySet().stream()
        .filter(partition -> lag.getOrDefault(partition, 0L) > 0)
        .limit(5)
        .map(
            partition ->
                "lag "
                    + lag.get(partition)
                    + " on "
                    + partition
                    + " ("
                    + (commits.containsKey(partition)
                        ? "committed " + commits.get(partition)
                        : "no commit")
                    + ", end "
                    + ends.get(partition)
                    + "); ")
        .collect(Collectors.joining());
  }

  private String describe() {
    GroupView view = view();
    return view.exists()
        ? "it is " + view.state() + " with the members [" + Words.some(view.members(), 10) + "]."
        : "it does not exist. The groups are "
            + Names.mostLike(id, broker.cluster().groupIds())
            + ".";
  }

  /** Kafka does not tell whether a member knows where it starts, so a new one is given a moment. */
  private final class Settling {
    private final PositionWait positions = new PositionWait();
    private List<Member> seen = List.of();
    private long seenAt;

    boolean isOver(GroupView view) {
      if (view.members().equals(placed) || hasCommitted(view)) {
        return true;
      }
      if (!view.members().equals(seen)) {
        seen = view.members();
        seenAt = System.nanoTime();
      }
      if (positions.givesUpAfter(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - seenAt))) {
        placed = seen;
      }
      return seen.equals(placed);
    }

    private boolean hasCommitted(GroupView view) {
      Set<TopicPartition> committed = commits(view).keySet();
      return view.members().stream()
          .flatMap(member -> member.assignment().stream())
          .allMatch(each -> committed.contains(new TopicPartition(each.topic(), each.partition())));
    }
  }
}

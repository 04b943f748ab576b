package dev.embeddedbroker.kit.internal.remote;

import dev.embeddedbroker.Fault;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.Rebalance;
import dev.embeddedbroker.internal.text.Names;
import dev.embeddedbroker.internal.text.Words;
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
import java.util.stream.Collectors;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** A {@link Group} on real Kafka. */
final class RemoteGroup implements Group {
  private final RemoteBroker broker;
  private final String id;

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
  public List<Member> awaitStable(int members, Duration timeout) {
    if (members < 0) {
      throw new IllegalArgumentException("Cannot wait for " + members + " members");
    }
    return Polling.await(
        timeout,
        () ->
            Optional.of(view())
                .filter(GroupView::isSettled)
                .map(GroupView::members)
                .filter(now -> now.size() == members),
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
  public void awaitCaughtUp(Duration timeout) {
    Polling.await(
        timeout,
        () ->
            Optional.of(view())
                .filter(GroupView::isSettled)
                .map(this::lagByPartition)
                .filter(
                    lag -> !lag.isEmpty() && lag.values().stream().allMatch(count -> count == 0)),
        () ->
            "Group \""
                + id
                + "\" did not catch up within "
                + Words.duration(timeout)
                + ": "
                + describeLag()
                + describe());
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

  private GroupView view() {
    return GroupView.of(broker.cluster(), id);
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
    Set<TopicPartition> read = new HashSet<>(commits.keySet());
    view.members()
        .forEach(
            member ->
                member
                    .assignment()
                    .forEach(each -> read.add(new TopicPartition(each.topic(), each.partition()))));
    Map<TopicPartition, Long> lag =
        new TreeMap<>(
            Comparator.comparing(TopicPartition::topic)
                .thenComparingInt(TopicPartition::partition));
    // An assignment can outlive its topic.
    read.stream()
        .map(TopicPartition::topic)
        .distinct()
        .flatMap(topic -> cluster.partitions(topic).stream())
        .filter(read::contains)
        .forEach(partition -> lag.put(partition, 0L));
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
        ? "it is " + view.state() + " with the members " + view.members() + "."
        : "it does not exist. The groups are "
            + Names.mostLike(id, broker.cluster().groupIds())
            + ".";
  }
}

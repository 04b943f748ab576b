package dev.embeddedbroker.kit.internal.remote;

import dev.embeddedbroker.Member;
import dev.embeddedbroker.internal.shared.wait.Backlog;
import dev.embeddedbroker.internal.shared.wait.HandedOnWork;
import dev.embeddedbroker.internal.shared.wait.Idle;
import dev.embeddedbroker.internal.shared.wait.PollingThreads;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.jspecify.annotations.Nullable;

/**
 * What the clients of real Kafka have yet to do. A cluster may be shared, so a group that was there
 * before the test counts only if it reads one of the test's topics.
 */
final class RemoteWork implements Idle.Source {
  private static final long PAUSE_MILLIS = 20;

  private final RemoteBroker broker;
  private final Set<String> earlierGroups;
  private final HandedOnWork handedOn = HandedOnWork.ofRealKafka();
  private List<Object> lastSeen = List.of();
  private long activeAt;

  private boolean anyHasRun;
  private @Nullable String clusterId;

  RemoteWork(RemoteBroker broker, Set<String> earlierGroups) {
    this.broker = broker;
    this.earlierGroups = earlierGroups;
    PollingThreads.watch();
  }

  @Override
  public synchronized Backlog look() {
    RemoteCluster cluster = broker.cluster();
    Set<String> topics = new HashSet<>(broker.topicsInUse());
    List<Backlog.Unfinished> unfinished = new ArrayList<>();
    Map<String, Object> commits = new HashMap<>();
    Set<String> joining = new HashSet<>();
    // Each group costs round trips, and a shared cluster keeps those of every earlier test.
    for (String id : cluster.groupIdsBut(earlierGroups::contains)) {
      RemoteGroup group = broker.group(id);
      GroupView view = viewOf(group);
      boolean ours =
          !earlierGroups.contains(id) || !Collections.disjoint(view.topics(), broker.topicsInUse());
      anyHasRun |= ours && view.exists();
      if (ours && !view.members().isEmpty()) {
        topics.addAll(view.topics());
        commits.put(id, group.committedOffsets());
        if (!view.isSettled()) {
          joining.add(id);
        }
        if (group.isBehind(view)) {
          unfinished.add(
              new Backlog.Unfinished(
                  Backlog.isStreams(view.members()) ? Backlog.Kind.STREAMS : Backlog.Kind.GROUP,
                  id,
                  view.members().stream().map(Member::clientId).collect(Collectors.toSet()),
                  Set.copyOf(view.topics()),
                  0,
                  0));
        }
      }
    }
    List<TopicPartition> partitions =
        topics.stream().flatMap(topic -> cluster.partitions(topic).stream()).toList();
    Map<TopicPartition, Long> ends = cluster.endOffsets(partitions);
    List<String> transactions = new ArrayList<>();
    cluster
        .offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED)
        .forEach(
            (partition, stable) -> {
              if (stable < ends.getOrDefault(partition, 0L)) {
                transactions.add("on " + partition);
              }
            });
    if (clusterId == null) {
      clusterId = cluster.get(cluster.admin().describeCluster().clusterId());
    }
    return new Backlog(
        unfinished,
        Set.of(),
        transactions,
        joining,
        new Backlog.Producers(clusterId, clientId -> true, Set.of(), Set.of(), Set.of()),
        anyHasRun ? Set.of() : perhapsUnread(ends),
        Set.of(),
        commits,
        quietMillis(List.of(commits, ends)),
        anyHasRun,
        false,
        handedOn);
  }

  // Kafka tells neither who wrote a record, nor whether a consumer with no group has read it.
  private static Set<Backlog.Unread> perhapsUnread(Map<TopicPartition, Long> ends) {
    return ends.entrySet().stream()
        .filter(end -> end.getValue() > 0)
        .map(end -> new Backlog.Unread(end.getKey().topic(), new Backlog.Sender(""), false))
        .collect(Collectors.toSet());
  }

  @Override
  public void pause() {
    Polling.pause(PAUSE_MILLIS);
  }

  @Override
  public String whyBehind(String groupId) {
    return broker.group(groupId).whyBehind();
  }

  private static GroupView viewOf(RemoteGroup group) {
    try {
      return Backlog.isTestGroup(group.id()) ? GroupView.ABSENT : group.view();
    } catch (IllegalArgumentException | GroupAuthorizationException notOfConsumersOrNotOurs) {
      return GroupView.ABSENT;
    }
  }

  private long quietMillis(List<Object> seen) {
    long now = System.nanoTime();
    if (!seen.equals(lastSeen)) {
      lastSeen = seen;
      activeAt = now;
    }
    return TimeUnit.NANOSECONDS.toMillis(now - activeAt);
  }
}

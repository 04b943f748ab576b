package dev.embeddedbroker.internal.progress;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.CallListener;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterListener;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.group.CommittedOffset;
import dev.embeddedbroker.internal.group.GroupLag;
import dev.embeddedbroker.internal.group.GroupListener;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.OwnOffsets;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.text.Words;
import dev.embeddedbroker.internal.wait.Backlog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Watches what clients do, to tell what they have yet to do. */
public final class Work implements CallListener, ClusterListener, GroupListener {
  private final Domain domain;
  private final Positions positions;
  private final RunningGroups running;
  private final Senders senders;
  private long activeAt;

  public Work(Domain domain, Positions positions) {
    this.domain = domain;
    this.positions = positions;
    this.running = new RunningGroups(domain.groups());

    this.senders = new Senders(domain.time().real());
    this.activeAt = now();
  }

  /** Takes whether a fault is in force. */
  public Backlog backlog(boolean faulted) {
    Groups groups = domain.groups();
    Set<String> joining = running.expected();
    Set<String> ids = new TreeSet<>(running.connected());
    ids.addAll(joining);
    List<Backlog.Unfinished> unfinished = new ArrayList<>();
    Map<String, Object> commits = new HashMap<>();
    for (String id : ids) {
      GroupState group = groups.find(id);
      if (group == null || (group.isEmpty() && groups.subscriptions().of(group).isEmpty())) {
        joining.add(id);
        continue;
      }
      commits.put(id, GroupLag.committed(groups, id));
      polledOnWhereBehind(group)
          .ifPresent(
              millis ->
                  unfinished.add(
                      new Backlog.Unfinished(id, Backlog.isStreams(group.members()), millis)));
    }
    Cluster cluster = domain.cluster();
    return new Backlog(
        unfinished,
        domain.transactions().open().stream().map(open -> Words.quoted(open.id())).toList(),
        joining,
        senders.clientIds()::contains,
        senders.retrying(),
        commits,
        now() - activeAt,
        !running.anyHasRun() && hasRecords(),
        faulted || cluster.isDegraded());
  }

  @Override
  public void arrived(Call<?, ?> call) {
    if (senders.arrived(call) || call.api() == Api.PRODUCE) {
      activeAt = now();
    }
    running.arrived(call);
  }

  @Override
  public void served(Call<?, ?> call, Outcome outcome) {
    senders.served(call, outcome);
    if (outcome.hangUp()) {
      running.dropped(peer -> peer == call.caller().peer());
    }
  }

  /** The broker is about to drop these connections, whose clients will come back. */
  public void dropping(Predicate<Peer> chosen) {
    senders.dropping(chosen);
    running.dropped(chosen);
  }

  @Override
  public void journalCleared() {
    senders.reset();
  }

  @Override
  public void appended(Partition partition, Batch batch) {
    if (!partition.topic().isInternal()) {
      activeAt = now();
    }
  }

  @Override
  public void nodeStopped(int nodeId) {
    dropping(peer -> peer.nodeId() == nodeId);
  }

  @Override
  public void leaderChanged(Partition partition) {
    senders.leaderChanged();
    running.leaderChanged();
  }

  @Override
  public void offsetCommitted(String groupId, PartitionId partition, CommittedOffset offset) {
    // An idle consumer commits the same offsets again and again.
    if (positions.commitMoves(groupId, partition, offset.offset())) {
      activeAt = now();
    }
  }

  /** Nothing if the group has finished. */
  private OptionalLong polledOnWhereBehind(GroupState group) {
    Groups groups = domain.groups();
    Set<String> subscribed = groups.subscriptions().of(group);
    return GroupLag.byPartition(groups, group.id()).entrySet().stream()
        .filter(lag -> lag.getValue() > 0 && subscribed.contains(lag.getKey().topic()))
        .map(lag -> Objects.requireNonNull(groups.cluster().partition(lag.getKey())))
        // What a consumer skipped because it started at the end is not its work.
        .filter(
            each ->
                group instanceof OwnOffsets
                    || each.log().countCommittedFrom(positions.resumesAt(group.id(), each.id()))
                        > 0)
        .mapToLong(each -> positions.polledOnMillis(group.id(), each))
        .min();
  }

  private boolean hasRecords() {
    return domain.cluster().topics().stream()
        .filter(topic -> !topic.isInternal())
        .flatMap(topic -> topic.partitions().stream())
        .anyMatch(partition -> partition.hasLog() && partition.log().sizeInBytes() > 0);
  }

  private long now() {
    return domain.time().real().elapsedMillis();
  }
}

package dev.embeddedbroker.internal.progress;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.CallListener;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterListener;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.group.GroupLag;
import dev.embeddedbroker.internal.group.GroupListener;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.OwnOffsets;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.time.SimulatedTime;
import dev.embeddedbroker.internal.shared.wait.Backlog;
import dev.embeddedbroker.internal.shared.wait.HandedOnWork;
import dev.embeddedbroker.internal.shared.wait.PollingThreads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Watches what clients do, to tell what they have yet to do. */
public final class Work implements CallListener, ClusterListener, GroupListener {
  private final Domain domain;
  private final Positions positions;
  private final RunningGroups running;
  private final Senders senders;
  private final LoneReaders readers;
  private final UnreadRecords unread;
  private final Reading reading;
  private final HandedOnWork handedOn = HandedOnWork.ofEmbeddedBroker();
  private long activeAt;
  private long effects;

  public Work(Domain domain, Positions positions) {
    this.domain = domain;
    this.positions = positions;
    this.running = new RunningGroups(domain.groups());
    this.senders = new Senders(domain.time().real());
    this.readers = new LoneReaders(domain.cluster(), domain.time().real());
    this.unread = new UnreadRecords(domain.cluster());
    this.reading = new Reading(domain.cluster(), positions, readers, unread, handedOn);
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
    Set<String> subscribed = new HashSet<>();
    for (String id : ids) {
      GroupState group = groups.find(id);
      if (group == null || (group.isEmpty() && groups.subscriptions().of(group).isEmpty())) {
        joining.add(id);
        continue;
      }
      commits.put(id, GroupLag.committed(groups, id));
      unfinished(group)
          .ifPresentOrElse(unfinished::add, () -> unfinished.addAll(positions.earlyCommitters(id)));
      if (group.isStable() || group instanceof OwnOffsets) {
        subscribed.addAll(groups.subscriptions().of(group));
      }
    }
    unfinished.addAll(readers.unfinished());
    Cluster cluster = domain.cluster();
    return new Backlog(
        unfinished,
        readers.clientIds(),
        domain.transactions().open().stream().map(open -> Words.quoted(open.id())).toList(),
        joining,
        senders.producers(cluster.id()),
        unread.unread(id -> subscribed.contains(id.topic()) || readers.anyReads(id)),
        unread.sendersHeard(),
        List.of(commits, readers.progress()),
        now() - activeAt,
        running.anyHasRun() || readers.anyHasRun(),
        faulted || cluster.isDegraded(),
        handedOn);
  }

  @Override
  public void arrived(Call<?, ?> call) {
    if (senders.arrived(call) || call.api() == Api.PRODUCE) {
      activeAt = now();
    }
    running.arrived(call);
    reading.arrived(call);
    if (call.api() == Api.API_VERSIONS && !SimulatedTime.IS_ON) {
      PollingThreads.watch();
    }
  }

  @Override
  public void served(Call<?, ?> call, Outcome outcome) {
    senders.served(call, outcome);
    reading.served(call, outcome);
    if (outcome.hangUp()) {
      running.dropped(peer -> peer == call.caller().peer());
      readers.dropping(peer -> peer == call.caller().peer());
    }
  }

  /** Grows with each write, and each commit that moves an offset. */
  public long effects() {
    return effects;
  }

  /** The broker is about to drop these connections, whose clients will come back. */
  public void dropping(Predicate<Peer> chosen) {
    senders.dropping(chosen);
    running.dropped(chosen);
    readers.dropping(chosen);
  }

  /** The clients of these connections will never act again. Call it before they are dropped. */
  public void gone(Predicate<Peer> chosen) {
    senders.gone(chosen, domain.cluster().nodes());
    running.gone(chosen);
    readers.forget(chosen);
  }

  /** The test is about to store records there through a topic's handle. */
  public void sending(PartitionId id) {
    unread.writing(id, Backlog.Sender.HANDLE);
  }

  /** What one test left unread is no concern of the next. */
  public void testEnded() {
    unread.clear();
  }

  @Override
  public void topicDeleted(ClusterTopic topic) {
    readers.topicDeleted(topic.name());
    unread.topicDeleted(topic.name());
  }

  @Override
  public void journalCleared() {
    senders.reset();
    unread.clear();
  }

  @Override
  public void appended(Partition partition, Batch batch) {
    if (!partition.topic().isInternal()) {
      effects++;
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
  public void offsetsCommitted(String groupId, Map<PartitionId, Long> offsets) {
    // An idle consumer commits the same offsets again and again.
    if (positions.commitMoves(groupId, offsets)) {
      effects++;
      activeAt = now();
    }
  }

  private Optional<Backlog.Unfinished> unfinished(GroupState group) {
    Groups groups = domain.groups();
    Set<String> subscribed = groups.subscriptions().of(group);
    List<Partition> behind =
        GroupLag.byPartition(groups, group.id()).entrySet().stream()
            .filter(lag -> lag.getValue() > 0 && subscribed.contains(lag.getKey().topic()))
            .map(lag -> Objects.requireNonNull(groups.cluster().partition(lag.getKey())))
            // What a consumer skipped because it started at the end is not its work.
            .filter(
                each ->
                    group instanceof OwnOffsets
                        || each.log().countCommittedFrom(positions.resumesAt(group.id(), each.id()))
                            > 0)
            .toList();
    return behind.stream()
        .map(each -> positions.polledOnMillis(group.id(), each))
        .min(Long::compare)
        .map(
            polledOnMillis ->
                new Backlog.Unfinished(
                    Backlog.isStreams(group.members()) ? Backlog.Kind.STREAMS : Backlog.Kind.GROUP,
                    group.id(),
                    group.members().stream().map(Member::clientId).collect(Collectors.toSet()),
                    behind.stream().map(each -> each.id().topic()).collect(Collectors.toSet()),
                    polledOnMillis,
                    0));
  }

  private long now() {
    return domain.time().real().elapsedMillis();
  }
}

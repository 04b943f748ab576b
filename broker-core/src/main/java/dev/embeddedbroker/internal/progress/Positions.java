package dev.embeddedbroker.internal.progress;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.CallListener;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterListener;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.group.CommittedOffset;
import dev.embeddedbroker.internal.group.GroupListener;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.OwnOffsets;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import dev.embeddedbroker.internal.shared.wait.AutomaticCommits;
import dev.embeddedbroker.internal.shared.wait.Backlog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.jspecify.annotations.Nullable;

/**
 * Follows the members of groups from their assignment to their fetches. A fetch names no group, so
 * it is matched to a member by its client id.
 */
public final class Positions implements CallListener, GroupListener, ClusterListener {
  // A paused member never fetches. One that is not paused does so at once, or seeks elsewhere
  // first.
  private static final long GRACE_MILLIS = 50;
  private static final long LATEST = -1;

  private final Map<PartitionId, Map<String, Position>> byPartition = new HashMap<>();
  private final Map<String, Map<String, Set<PartitionId>>> ownedByGroupAndMember = new HashMap<>();
  private final Groups groups;

  public Positions(Groups groups) {
    this.groups = groups;
  }

  /** How long the members that do not know where to start have been silent; nothing if all know. */
  public OptionalLong silenceOfUnplaced(GroupState group) {
    Set<PartitionId> started =
        group instanceof OwnOffsets own ? own.startOffsets().keySet() : Set.of();
    long now = now();
    return group.members().stream()
        .filter(member -> !member.clientId().equals(GroupState.RIVAL_CLIENT_ID))
        .flatMap(member -> member.assignment().stream())
        .filter(id -> !started.contains(id) && groups.cluster().partition(id) != null)
        .map(id -> find(group.id(), id))
        .filter(Objects::nonNull)
        .filter(position -> !isPlaced(position, now))
        .mapToLong(position -> now - position.steppedAt)
        .min();
  }

  /** The group's commit, or else where it began to read, or else 0. */
  public long resumesAt(String groupId, PartitionId partition) {
    CommittedOffset commit = groups.offsets().find(groupId, partition);
    return commit != null ? commit.offset() : startOf(groupId, partition).orElse(0);
  }

  /** Where the group first read the partition. */
  public OptionalLong startOf(String groupId, PartitionId partition) {
    Position position = find(groupId, partition);
    return position == null || position.start == Position.UNKNOWN
        ? OptionalLong.empty()
        : OptionalLong.of(position.start);
  }

  /** Whether a member with that client id is, or last was, the partition's owner in its group. */
  boolean isOwner(String clientId, PartitionId partition) {
    for (Position position : byPartition.getOrDefault(partition, Map.of()).values()) {
      GroupState group = groups.find(position.groupId);
      if (position.clientId.equals(clientId) && group != null && !group.isEmpty()) {
        return true;
      }
    }
    return false;
  }

  /** Whether the group has no commit there, and its member chose to begin at the end. */
  public boolean startsAtTheEnd(String groupId, PartitionId partition) {
    Position position = find(groupId, partition);
    return position != null
        && position.lookedUpTheEnd
        && groups.offsets().find(groupId, partition) == null;
  }

  /** Notes a commit, and returns whether it differs from the one before. */
  boolean commitMoves(String groupId, Map<PartitionId, Long> offsets) {
    List<Position> moved = new ArrayList<>();
    offsets.forEach(
        (partition, offset) -> {
          Position position = find(groupId, partition);
          if (position != null) {
            if (position.committed != offset) {
              moved.add(position);
            }
            position.committed = offset;
            position.commitMayBeEarly = false;
          }
        });
    if (moved.isEmpty()) {
      return false;
    }
    GroupState group = groups.find(groupId);
    // Asked once for all partitions, since it looks at each of the JVM's threads.
    if (group != null
        && group.type().equals("consumer")
        && AutomaticCommits.isUnderWay(
            group.members().stream().map(MemberValue::memberId).collect(Collectors.toSet()))) {
      moved.forEach(position -> position.commitMayBeEarly = true);
    }
    return true;
  }

  /**
   * The members that have not come back for more since an automatic commit. A consumer sends its
   * next fetch before poll returns, so only the fetch after that shows that the work is done.
   */
  public List<Backlog.Unfinished> earlyCommitters(String groupId) {
    GroupState group = groups.find(groupId);
    if (group == null || !group.type().equals("consumer")) {
      return List.of();
    }
    List<Backlog.Unfinished> early = new ArrayList<>();
    for (MemberValue member : group.members()) {
      Set<String> topics =
          member.assignment().stream()
              .filter(id -> mayHaveRecordsInHand(groupId, id))
              .map(PartitionId::topic)
              .collect(Collectors.toSet());
      if (!topics.isEmpty()) {
        String clientId = member.clientId();
        early.add(
            new Backlog.Unfinished(
                Backlog.Kind.EARLY_COMMITTER, clientId, Set.of(clientId), topics, 0, 0));
      }
    }
    return early;
  }

  private boolean mayHaveRecordsInHand(String groupId, PartitionId id) {
    Position position = find(groupId, id);
    Partition partition = groups.cluster().partition(id);
    return position != null
        && position.commitMayBeEarly
        && position.connection != null
        && position.connection.isOpen()
        && partition != null
        && polledOnMillis(groupId, partition) == 0;
  }

  /** For how long the owner has kept fetching from where there is no record left; else 0. */
  long polledOnMillis(String groupId, Partition partition) {
    Position position = find(groupId, partition.id());
    return position == null
            || position.step != Position.Step.FETCHING
            || position.offset == Position.UNKNOWN
            || partition.log().countCommittedFrom(position.offset) > 0
        ? 0
        : position.fetchedAt - position.movedAt;
  }

  @Override
  public void ownershipChanged(GroupState group, MemberValue member) {
    Map<String, Set<PartitionId>> owned =
        ownedByGroupAndMember.computeIfAbsent(group.id(), id -> new HashMap<>());
    Set<PartitionId> before = owned.put(member.memberId(), member.assignment());
    for (PartitionId id : member.assignment()) {
      // A classic leader may assign any names that it likes.
      if ((before == null || !before.contains(id)) && groups.cluster().partition(id) != null) {
        byPartition
            .computeIfAbsent(id, key -> new LinkedHashMap<>(2))
            .computeIfAbsent(group.id(), Position::new)
            .assignTo(member.clientId(), now());
      }
    }
  }

  @Override
  public void rebalanceFinished(GroupState group, int generation) {
    Map<String, Set<PartitionId>> owned = ownedByGroupAndMember.get(group.id());
    if (owned != null) {
      owned
          .keySet()
          .retainAll(
              group.members().stream().map(MemberValue::memberId).collect(Collectors.toSet()));
    }
  }

  @Override
  public void groupDeleted(String groupId) {
    if (ownedByGroupAndMember.remove(groupId) != null) {
      byPartition.values().forEach(byGroup -> byGroup.remove(groupId));
      byPartition.values().removeIf(Map::isEmpty);
    }
  }

  @Override
  public void topicDeleted(ClusterTopic topic) {
    topic.partitions().forEach(partition -> byPartition.remove(partition.id()));
  }

  @Override
  public void arrived(Call<?, ?> call) {
    if (call.api() != Api.FETCH || byPartition.isEmpty()) {
      return;
    }
    long now = now();
    for (PartitionId id : call.subject().partitions()) {
      Position position = readBy(call.caller(), id);
      if (position != null) {
        position.step = Position.Step.FETCHING;
        position.connection = call.caller().peer();
        position.fetchedAt = now;
      }
    }
    Cluster cluster = groups.cluster();
    for (FetchRequestData.FetchTopic asked : ((FetchRequestData) call.request()).topics()) {
      ClusterTopic topic = cluster.topic(asked.topic(), asked.topicId());
      for (FetchRequestData.FetchPartition wanted : asked.partitions()) {
        Position position =
            topic == null
                ? null
                : readBy(call.caller(), new PartitionId(topic.name(), wanted.partition()));
        if (position != null) {
          position.moveTo(wanted.fetchOffset(), now);
        }
      }
    }
  }

  @Override
  public void served(Call<?, ?> call, Outcome outcome) {
    boolean asksForCommits = call.api() == Api.OFFSET_FETCH;
    if (!asksForCommits && call.api() != Api.LIST_OFFSETS) {
      return;
    }
    boolean answered = outcome.response() != null && outcome.errors().isEmpty();
    for (PartitionId id : call.subject().partitions()) {
      for (Position position : byPartition.getOrDefault(id, Map.of()).values()) {
        if (position.step != Position.Step.FETCHING
            && position.clientId.equals(call.caller().clientId())) {
          if (!asksForCommits && position.step == Position.Step.FOUND_NO_COMMIT) {
            position.lookedUpTheEnd = asksForTheEnd((ListOffsetsRequestData) call.request(), id);
          }
          position.stepTo(
              answered ? stepAfter(asksForCommits, position, id) : position.step, now());
        }
      }
    }
  }

  private static boolean asksForTheEnd(ListOffsetsRequestData request, PartitionId id) {
    return request.topics().stream()
        .filter(topic -> topic.name().equals(id.topic()))
        .flatMap(topic -> topic.partitions().stream())
        .anyMatch(each -> each.partitionIndex() == id.partition() && each.timestamp() == LATEST);
  }

  // Asking for the end proves nothing by itself, as endOffsets() does so too.
  private Position.Step stepAfter(boolean askedForCommits, Position position, PartitionId id) {
    if (askedForCommits) {
      return groups.offsets().find(position.groupId, id) == null
          ? Position.Step.FOUND_NO_COMMIT
          : Position.Step.TOLD_WHERE;
    }
    return position.step == Position.Step.FOUND_NO_COMMIT
        ? Position.Step.TOLD_WHERE
        : position.step;
  }

  private static boolean isPlaced(Position position, long now) {
    return position.step == Position.Step.FETCHING
        || (position.step == Position.Step.TOLD_WHERE && now - position.steppedAt >= GRACE_MILLIS);
  }

  /** Owners in several groups can share a client id, but each fetches on its own connection. */
  private @Nullable Position readBy(Caller caller, PartitionId id) {
    Position unclaimed = null;
    for (Position position : byPartition.getOrDefault(id, Map.of()).values()) {
      if (position.clientId.equals(caller.clientId())) {
        Peer known = position.connection;
        if (known == caller.peer()) {
          return position;
        }
        if (unclaimed == null
            && (known == null || !known.isOpen() || known.nodeId() != caller.nodeId())) {
          unclaimed = position;
        }
      }
    }
    return unclaimed;
  }

  private @Nullable Position find(String groupId, PartitionId id) {
    return byPartition.getOrDefault(id, Map.of()).get(groupId);
  }

  private long now() {
    return groups.time().real().elapsedMillis();
  }
}

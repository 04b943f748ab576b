package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Stage;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.group.CommittedOffset;
import dev.embeddedbroker.internal.group.GroupLag;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.OwnOffsets;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.progress.Positions;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData;

/**
 * Makes members start again from their group's committed offsets.
 *
 * <p>A KIP-848 consumer rejoins in the background under its old id, while the application may still
 * be at work on records from before. Its commit of those would then be accepted and undo the
 * redelivery. So would one before it rejoins, which has no epoch and is good for an empty group.
 * Both are refused until the consumer has begun to read again.
 */
public final class Redelivery implements Stage {
  private final Groups groups;
  private final Positions positions;
  private final Stage next;
  private final Set<Evicted> restarting = new HashSet<>();

  Redelivery(Groups groups, Positions positions, Stage next) {
    this.positions = positions;
    this.groups = groups;
    this.next = next;
  }

  /** Commits the offsets, and evicts the members that read those partitions. */
  public void rewind(String groupId, Map<PartitionId, Long> offsets) {
    GroupState group = existing(groupId);
    Map<PartitionId, CommittedOffset> commits = new TreeMap<>();
    offsets.forEach((id, offset) -> commits.put(id, commitAt(id, offset)));
    if (group instanceof OwnOffsets own) {
      // Its members keep no position, so they need not start again.
      offsets.forEach(
          (id, offset) ->
              own.restartAt(Objects.requireNonNull(groups.cluster().partition(id)), offset));
      return;
    }
    boolean rebalancing = !group.isStable();
    for (MemberValue member : group.members()) {
      // In a rebalance a member may still hold a position on a partition that it is not assigned.
      if (rebalancing || !Collections.disjoint(member.assignment(), offsets.keySet())) {
        // Looked up anew, because an eviction can turn the group into a classic one.
        evict(existing(groupId), member);
      }
    }
    groups.offsets().commit(groupId, commits);
  }

  /** Rewinds to the first record of each partition that the group reads. */
  public void rewind(String groupId) {
    existing(groupId);
    Map<PartitionId, Long> starts = new HashMap<>();
    for (PartitionId id : GroupLag.byPartition(groups, groupId).keySet()) {
      starts.put(id, logOf(id).startOffset());
    }
    if (starts.isEmpty()) {
      throw new IllegalStateException(
          "Group \"" + groupId + "\" has no assignment and no commit to rewind");
    }
    rewind(groupId, starts);
  }

  /** How many records lie between the group's offsets and these. None do when it idles. */
  public long newRecordsIn(Commit commit) {
    long count = 0;
    for (var entry : commit.offsets().entrySet()) {
      Partition partition = groups.cluster().partition(entry.getKey());
      if (partition != null) {
        PartitionLog log = partition.log();
        count +=
            Math.max(
                0,
                log.countCommittedFrom(positions.resumesAt(commit.groupId(), entry.getKey()))
                    - log.countCommittedFrom(entry.getValue()));
      }
    }
    return count;
  }

  /** Whether a member that lost this commit would start again past all of its new records. */
  boolean wouldSkip(Commit commit) {
    return commit.offsets().entrySet().stream()
        .filter(
            each ->
                newRecordsIn(new Commit(commit.groupId(), commit.memberId(), Map.ofEntries(each)))
                    > 0)
        .allMatch(each -> positions.startsAtTheEnd(commit.groupId(), each.getKey()));
  }

  public void evict(GroupState group, MemberValue member) {
    if (group.type().equals("consumer")) {
      restarting.add(new Evicted(group.id(), member.memberId(), member.clientId()));
    }
    group.evict(member.memberId());
  }

  void forgetEvictions() {
    restarting.clear();
  }

  @Override
  public Reply<?> serve(Call<?, ?> call) {
    if (restarting.isEmpty()) {
      return next.serve(call);
    }
    String clientId = call.caller().clientId();
    if (call.api() == Api.OFFSET_FETCH || call.api() == Api.FETCH) {
      restarting.removeIf(evicted -> evicted.clientId.equals(clientId) && isBack(evicted));
    }
    restarting.removeIf(evicted -> evicted.givesUpMembershipIn(call));
    Commit commit = Commit.of(call.request(), groups.cluster());
    for (Evicted evicted : restarting) {
      if (commit != null && evicted.sent(commit)) {
        return call.refuse(new Refusal(refusalOf(evicted, call.api())));
      }
    }
    return next.serve(call);
  }

  private ErrorCode refusalOf(Evicted evicted, Api api) {
    if (!isBack(evicted)) {
      return ErrorCode.UNKNOWN_MEMBER_ID;
    }
    return api == Api.OFFSET_COMMIT ? ErrorCode.STALE_MEMBER_EPOCH : ErrorCode.ILLEGAL_GENERATION;
  }

  private boolean isBack(Evicted evicted) {
    GroupState group = groups.find(evicted.groupId);
    return group != null
        && group.members().stream().anyMatch(member -> member.memberId().equals(evicted.memberId));
  }

  private GroupState existing(String groupId) {
    GroupState group = groups.find(groupId);
    if (group == null) {
      throw new IllegalStateException("Group \"" + groupId + "\" does not exist");
    }

    return group;
  }

  private CommittedOffset commitAt(PartitionId id, long offset) {
    PartitionLog log = logOf(id);
    if (offset < log.startOffset() || offset > log.endOffset()) {
      throw new IllegalArgumentException(
          "Cannot rewind to offset "
              + offset
              + ": "
              + id
              + " runs from "
              + log.startOffset()
              + " to "
              + log.endOffset());
    }
    Uuid topicId = Objects.requireNonNull(groups.cluster().topic(id.topic())).id();
    return new CommittedOffset(offset, -1, "", groups.time().now(), -1, topicId);
  }

  private PartitionLog logOf(PartitionId id) {
    Partition partition = groups.cluster().partition(id);
    if (partition == null) {
      throw new IllegalArgumentException("Partition " + id + " does not exist");
    }
    return partition.log();
  }

  private record Evicted(String groupId, String memberId, String clientId) {
    boolean sent(Commit commit) {
      return groupId.equals(commit.groupId()) && memberId.equals(commit.memberId());
    }

    /** A consumer keeps its id when it unsubscribes, and may go on to commit as no member. */
    boolean givesUpMembershipIn(Call<?, ?> call) {
      if (call.request() instanceof ConsumerGroupHeartbeatRequestData heartbeat) {
        return heartbeat.memberId().equals(memberId) && heartbeat.memberEpoch() < 0;
      }
      return call.request() instanceof OffsetFetchRequestData fetch
          && call.caller().clientId().equals(clientId)
          && fetch.groups().stream()
              .anyMatch(group -> group.groupId().equals(groupId) && group.memberEpoch() < 0);
    }
  }
}

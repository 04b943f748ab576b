package dev.embeddedbroker.internal.history;

import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.Rebalance;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.GroupLag;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The past of one group, within bounds of its own: rebalances, members, and who owned what. */
public final class GroupHistory {
  private static final int MOST_REBALANCES = 256;
  private static final int MOST_WEIGHT = 50_000;
  private static final int MOST_PAST_TENURES = 20_000;
  private static final int MOST_PAST_MEMBERS = 1000;
  private static final long NEVER = MemberHistory.NEVER;

  public final String id;
  public final ArrayDeque<RebalanceLog> rebalances = new ArrayDeque<>();
  public final Map<String, MemberHistory> members = new LinkedHashMap<>();
  public final ArrayDeque<MemberHistory> pastMembers = new ArrayDeque<>();
  public final Map<PartitionId, PartitionHistory> partitions = new HashMap<>();
  public final ArrayDeque<Ownership> pastTenures = new ArrayDeque<>();

  /** What came before this time has been forgotten, at least in part. */
  public long completeSince;

  private final Groups groups;
  private final Deliveries deliveries;
  private final Map<String, Integer> clientIds = new HashMap<>();
  private boolean shared;

  GroupHistory(String id, Groups groups, Deliveries deliveries) {
    this.id = id;
    this.groups = groups;
    this.deliveries = deliveries;
  }

  /** Whether members share partitions, and fetch in a way that tells nothing of redelivery. */
  public boolean isShared() {
    return shared;
  }

  /** Past and present members, in the order in which they joined. */
  public List<MemberHistory> stays() {
    return Stream.concat(pastMembers.stream(), members.values().stream())
        .sorted(Comparator.comparingLong(member -> member.joinedAt))
        .toList();
  }

  int membersWith(String clientId) {
    return clientIds.getOrDefault(clientId, 0);
  }

  public @Nullable RebalanceLog underWay() {
    RebalanceLog last = rebalances.peekLast();
    return last != null && last.isUnderWay() ? last : null;
  }

  void triggered(GroupState group, RebalanceCause cause, @Nullable MemberValue member) {
    long now = now();
    shared = group.type().equals("share");
    boolean secondRound = cause == RebalanceCause.PARTITIONS_REVOKED;
    RebalanceLog rebalance = secondRound ? rebalances.peekLast() : underWay();
    boolean newRound = secondRound || rebalance == null;
    if (rebalance == null) {
      rebalance = begin();
    }
    Rebalance.Trigger trigger =
        new RebalanceValue.TriggerValue(
            cause, Optional.ofNullable(member), Instant.ofEpochMilli(now));
    rebalance.triggered(trigger);
    for (MemberHistory each : members.values()) {
      each.dueSince = newRound ? now : Math.min(each.dueSince, now);
      each.answered &= !newRound;
    }
    if (member == null) {
      return;
    }
    MemberHistory trail = enter(member, now);
    trail.lastCause = cause;
    boolean timedOut = cause == RebalanceCause.SESSION_TIMED_OUT;
    boolean overdue = timedOut || cause == RebalanceCause.POLL_INTERVAL_EXCEEDED;
    if (overdue && !newRound && !trail.answered) {
      rebalance.waitedFor(member, now - trail.dueSince);
    }
    if (!timedOut) {
      trail.heardAt = now;
    }
    if (overdue || cause == RebalanceCause.MEMBER_LEFT || cause == RebalanceCause.MEMBER_EVICTED) {
      leave(trail, now);
    }
  }

  void rejoined(String memberId) {
    MemberHistory trail = members.get(memberId);
    RebalanceLog rebalance = underWay();
    if (trail != null && rebalance != null) {
      trail.heardAt = now();
      if (trail.dueSince != NEVER) {
        rebalance.waitedFor(trail.value, Math.max(0, trail.heardAt - trail.dueSince));
      }
      trail.dueSince = NEVER;
      trail.answered = true;
    }
  }

  void owns(MemberValue member) {
    if (member.assignment().isEmpty() && !members.containsKey(member.memberId())) {
      return;
    }
    long now = now();
    MemberHistory trail = enter(member, now);
    trail.value = member;
    trail.heardAt = now;
    for (PartitionId partition : List.copyOf(trail.owned)) {
      if (!member.assignment().contains(partition)) {
        release(partition(partition), trail, now, now);
      }
    }
    for (PartitionId partition : member.assignment()) {
      if (trail.owned.add(partition)) {
        grant(partition(partition), trail, now);
      }
    }
  }

  void finished(GroupState group) {
    reconcile(group.members());
    // A classic leader may assign any names that it likes.
    for (PartitionHistory trail : List.copyOf(partitions.values())) {
      if (trail.owners.isEmpty() && groups.cluster().partition(trail.id) == null) {
        partitions.remove(trail.id);
        deliveries.unwatch(trail);
      }
    }
    RebalanceLog rebalance = underWay();
    if (rebalance != null) {
      rebalance.finish(now(), GroupLag.total(groups, id));
    }
  }

  /** Not every arrival and departure is announced as one. */
  public void reconcile(List<MemberValue> present) {
    Set<String> ids = new HashSet<>();
    for (MemberValue member : present) {
      ids.add(member.memberId());
    }
    for (MemberHistory trail : List.copyOf(members.values())) {
      if (!ids.contains(trail.value.memberId())) {
        leave(trail, trail.heardAt);
      }
    }
    for (MemberValue member : present) {
      enter(member, now());
    }
  }

  public PartitionHistory partition(PartitionId partition) {
    PartitionHistory trail = partitions.get(partition);
    if (trail == null) {
      trail = new PartitionHistory(this, partition);
      partitions.put(partition, trail);
      deliveries.watch(trail);
    }
    return trail;
  }

  /** Keeps only what is so now: the members, what they own and what they have committed. */
  void forgetPast() {
    rebalances.clear();
    pastMembers.clear();
    pastTenures.clear();
    completeSince = now();
    partitions.values().forEach(PartitionHistory::forgetPast);
    GroupLag.committed(groups, id)
        .forEach((key, offset) -> partition(key).commits.add(completeSince, offset));
  }

  /** Lets go of a deleted topic, whose successor starts at offset 0. */
  void topicDeleted(String topic) {
    long now = now();
    for (PartitionHistory trail : List.copyOf(partitions.values())) {
      if (trail.id.topic().equals(topic)) {
        trail.forgetPast();
        for (Ownership tenure : List.copyOf(trail.owners)) {
          release(trail, tenure.trail(), now, now);
        }
        partitions.remove(trail.id);
        deliveries.unwatch(trail);
      }
    }
  }

  private RebalanceLog begin() {
    int number = rebalances.isEmpty() ? 1 : rebalances.getLast().number + 1;
    int weight = 0;
    for (RebalanceLog each : rebalances) {
      weight += each.weight();
    }
    while (rebalances.size() >= MOST_REBALANCES
        || (weight > MOST_WEIGHT && rebalances.size() > 1)) {
      RebalanceLog oldest = rebalances.remove();
      weight -= oldest.weight();
      completeSince = Math.max(completeSince, oldest.finishedAt());
    }
    RebalanceLog rebalance = new RebalanceLog(number, GroupLag.total(groups, id));
    if (shared) {
      rebalance.redeliveriesUnknown();
    }
    rebalances.add(rebalance);
    return rebalance;
  }

  private MemberHistory enter(MemberValue member, long now) {
    MemberHistory trail = members.get(member.memberId());
    if (trail == null) {
      if (member.instanceId().isPresent()) {
        for (MemberHistory other : List.copyOf(members.values())) {
          if (other.value.instanceId().equals(member.instanceId())) {
            leave(other, other.heardAt);
          }
        }
      }
      trail = new MemberHistory(member, now);
      members.put(member.memberId(), trail);
      clientIds.put(member.clientId(), membersWith(member.clientId()) + 1);
    }
    return trail;
  }

  private void leave(MemberHistory trail, long at) {
    for (PartitionId id : List.copyOf(trail.owned)) {
      release(partition(id), trail, trail.heardAt, at);
    }
    trail.leftAt = at;
    members.remove(trail.value.memberId());
    clientIds.computeIfPresent(trail.clientId, (clientId, count) -> count == 1 ? null : count - 1);
    pastMembers.add(trail);
    if (pastMembers.size() > MOST_PAST_MEMBERS) {
      completeSince = Math.max(completeSince, pastMembers.remove().leftAt);
    }
  }

  private void grant(PartitionHistory partition, MemberHistory trail, long now) {
    // A static member that misses a rebalance is never heard to give its partitions up.
    if (!shared && !partition.owners.isEmpty()) {
      release(partition, partition.owners.get(0).trail(), now, now);
    }
    List<Member> before = partition.members();
    partition.owners.add(Ownership.begin(partition.id, trail, now));
    changed(partition, before, now);
  }

  private void release(PartitionHistory partition, MemberHistory trail, long lastActive, long at) {
    List<Member> before = partition.members();
    int index = 0;
    while (partition.owners.get(index).trail() != trail) {
      index++;
    }
    Ownership ended = partition.owners.remove(index).end(lastActive, at);
    trail.owned.remove(partition.id);
    pastTenures.add(ended);
    if (pastTenures.size() > MOST_PAST_TENURES) {
      completeSince = Math.max(completeSince, pastTenures.remove().until());
    }
    changed(partition, before, ended.activeUntil());
  }

  private void changed(PartitionHistory partition, List<Member> before, long at) {
    RebalanceLog rebalance = underWay();
    partition.ownerChanged(rebalance);
    if (rebalance != null) {
      rebalance.ownersChanged(partition.id, before, partition.members(), at);
    }
  }

  private long now() {
    return groups.time().now();
  }
}

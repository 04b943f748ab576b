package dev.embeddedbroker.internal.report;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.Rebalance;
import dev.embeddedbroker.internal.group.CommittedOffset;
import dev.embeddedbroker.internal.group.GroupLag;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.OwnOffsets;
import dev.embeddedbroker.internal.history.GroupHistory;
import dev.embeddedbroker.internal.history.History;
import dev.embeddedbroker.internal.history.MemberHistory;
import dev.embeddedbroker.internal.history.MemberNames;
import dev.embeddedbroker.internal.history.PartitionHistory;
import dev.embeddedbroker.internal.history.RebalanceLog;
import dev.embeddedbroker.internal.history.RebalanceValue;
import dev.embeddedbroker.internal.history.Tenures;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.wait.Backlog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Sentences on where one group stands, for a report and for a wait that has timed out. */
public final class GroupFacts {
  private static final int MOST = 5;
  private static final long USUAL_HEARTBEAT_MILLIS = 5000;

  public final String id;
  final @Nullable GroupState state;
  public final @Nullable GroupHistory history;

  private final Groups groups;
  private final SortedMap<PartitionId, Long> lag;
  private @Nullable MemberNames names;

  GroupFacts(Groups groups, History all, String id) {
    this.groups = groups;
    this.id = id;
    this.state = groups.find(id);
    this.history = all.groups.get(id);
    this.lag = GroupLag.byPartition(groups, id);
    if (history != null && state != null) {
      history.reconcile(state.members());
    }
  }

  public MemberNames names() {
    if (names == null) {
      names = history == null ? MemberNames.PLAIN : MemberNames.of(history, groups.time().now());
    }
    return names;
  }

  boolean readsNothing() {
    return lag.isEmpty();
  }

  /** Whether it is behind though its members, all still there, have been sent everything. */
  boolean lacksOnlyCommits() {
    List<PartitionId> behind = behind();
    return !isShared() && !behind.isEmpty() && behind.stream().allMatch(this::lacksOnlyACommit);
  }

  boolean isStreams() {
    return state != null && Backlog.isStreams(state.members());
  }

  /** Whether it is behind on a partition that its classic leader did not know of. */
  boolean lagsOnUnknownPartition() {
    if (state == null || !state.isStable() || !state.type().equals("classic")) {
      return false;
    }
    Set<String> subscribed = state.subscribedTopics();
    Set<PartitionId> unowned = new HashSet<>(behind());
    state.members().forEach(member -> unowned.removeAll(member.assignment()));
    return unowned.stream().anyMatch(partition -> subscribed.contains(partition.topic()));
  }

  public String summary() {
    return state == null
        ? "deleted"
        : state.type()
            + ", "
            + state.stateName()
            + ", "
            + Words.count(state.members().size(), "member")
            + ", lag "
            + lag.values().stream().mapToLong(Long::longValue).sum();
  }

  List<String> members() {
    return state == null
        ? List.of()
        : state.members().stream()
            .map(member -> names().of(member) + " [" + Words.partitions(member.assignment()) + "]")
            .toList();
  }

  /** Such as {@code lag 3 on orders-1 (committed 4, end 7)}, or nothing if it has caught up. */
  public Optional<String> lag() {
    List<String> parts = behind().stream().map(this::lagOn).toList();
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.of(String.join("; ", Words.capped(parts, MOST)));
  }

  /** Why it is behind or not stable, as far as the broker can see. */
  public List<String> reasons() {
    List<String> reasons = new ArrayList<>();
    behind().stream().limit(MOST).forEach(partition -> reasons.add(progressOn(partition)));
    reasons.addAll(waits());
    return reasons;
  }

  /** What the rebalance under way waits for. */
  List<String> waits() {
    List<String> reasons = new ArrayList<>();
    if (state == null || state.isEmpty() || state.isStable()) {
      return reasons;
    }
    state.obstacle().ifPresent(obstacle -> reasons.add("It cannot run: " + obstacle));
    if (groups.isRebalanceHeld(id)) {
      reasons.add("Its rebalance is held by holdRebalance().");
    } else if (history != null && history.underWay() != null) {
      List<String> awaited =
          history.members.values().stream()
              .filter(member -> !member.answered)
              .map(
                  member ->
                      names().of(member.value) + " (last heard from " + ago(member.heardAt) + ")")
              .toList();
      if (!awaited.isEmpty()) {
        reasons.add("Its rebalance waits for " + Words.some(awaited, MOST) + ".");
      }
    }
    return reasons;
  }

  /** The latest rebalances, oldest first. */
  public List<String> rebalances(int most) {
    if (history == null) {
      return List.of();
    }
    Tenures tenures = new Tenures(history);
    List<RebalanceLog> all = List.copyOf(history.rebalances);
    List<String> lines = new ArrayList<>();
    for (RebalanceLog log : all.subList(Math.max(0, all.size() - most), all.size())) {
      RebalanceValue rebalance = log.value(groups.time().now());
      String after =
          tenures
              .pauseAfter(rebalance)
              .map(
                  pause ->
                      " Then "
                          + whyPausedAfter(rebalance)
                          + ": paused for "
                          + Words.duration(pause.millis())
                          + ".")
              .orElse("");
      lines.add("Rebalance " + log.number + ": " + rebalance.describe(names()) + "." + after);
    }
    return lines;
  }

  /** For a rebalance that left partitions with no owner. */
  public String whyPausedAfter(Rebalance rebalance) {
    long end = rebalance.finishedAt().orElseThrow().toEpochMilli();
    return history != null
            && history.stays().stream().anyMatch(stay -> stay.joinedAt < end && end < stay.leftAt)
        ? "partitions were left with no owner"
        : "the group was empty";
  }

  private List<PartitionId> behind() {
    return lag.entrySet().stream()
        .filter(entry -> entry.getValue() > 0)
        .map(Map.Entry::getKey)
        .toList();
  }

  private boolean lacksOnlyACommit(PartitionId partition) {
    PartitionHistory trail = history == null ? null : history.partitions.get(partition);
    return trail != null
        && !trail.owners.isEmpty()
        && !isSilent(trail.owners.get(0).trail())
        && !groups.offsets().isPending(id, partition)
        && trail.fetchedTo().orElse(0) >= endOf(partition);
  }

  private boolean isSilent(MemberHistory member) {
    return groups.time().now() - member.heardAt > USUAL_HEARTBEAT_MILLIS;
  }

  private long endOf(PartitionId partition) {
    return Objects.requireNonNull(groups.cluster().partition(partition)).log().endOffset();
  }

  private String lagOn(PartitionId partition) {
    CommittedOffset commit = groups.offsets().find(id, partition);
    long end = endOf(partition);
    String committed =
        isShared()
            ? startOf(partition)
            : commit == null ? "no commit, " : "committed " + commit.offset() + ", ";
    return "lag " + lag.get(partition) + " on " + partition + " (" + committed + "end " + end + ")";
  }

  private String startOf(PartitionId partition) {
    Long start = GroupLag.committed(groups, id).get(partition);
    return start == null ? "never fetched, " : "start offset " + start + ", ";
  }

  private String progressOn(PartitionId partition) {
    PartitionHistory trail = history == null ? null : history.partitions.get(partition);
    if (trail == null || trail.owners.isEmpty()) {
      return "No member owns " + partition + ".";
    }
    if (isShared()) {
      return partition
          + " is assigned to "
          + Words.some(trail.members().stream().map(names()::of).toList(), MOST)
          + ".";
    }
    MemberHistory owner = trail.owners.get(0).trail();
    CommittedOffset commit = groups.offsets().find(id, partition);

    OptionalLong fetched = trail.fetchedTo();
    String progress =
        fetched.isEmpty()
            ? " owns " + partition + ", and"
            : fetched.getAsLong() == 0
                ? " has fetched nothing of " + partition + ", and"
                : " has fetched " + partition + " to " + fetched.getAsLong() + ", but";
    String committed =
        groups.offsets().isPending(id, partition)
            ? " a commit waits in an open transaction"
            : commit == null
                ? " nothing was ever committed"
                : " the last commit was " + ago(commit.committedAt());
    return "Member "
        + names().of(owner.value)
        + progress
        + committed
        + (isSilent(owner) ? ". It was last heard from " + ago(owner.heardAt) : "")
        + ".";
  }

  private boolean isShared() {
    return groups.find(id) instanceof OwnOffsets;
  }

  private String ago(long time) {
    return Words.duration(groups.time().now() - time) + " ago";
  }
}

package dev.embeddedbroker.internal.history;

import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.Rebalance;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One rebalance while it is written: until it finishes, and then as records are sent again. */
public final class RebalanceLog {
  private static final int MOST_TRIGGERS = 1000;
  private static final int MOST_RUNS_OF_A_PARTITION = 64;
  private static final long NEVER = MemberHistory.NEVER;

  /** Counts from 1 in its group. */
  public final int number;

  private final long lagBefore;
  private final List<Rebalance.Trigger> triggers = new ArrayList<>();
  private final Map<PartitionId, Change> changes = new HashMap<>();
  private long finishedAt = NEVER;
  private long lagAfter;
  private @Nullable Member slowest;
  private long slowestMillis;
  private boolean unknown;

  RebalanceLog(int number, long lagBefore) {
    this.number = number;
    this.lagBefore = lagBefore;
  }

  boolean isUnderWay() {
    return finishedAt == NEVER;
  }

  public long finishedAt() {
    return finishedAt;
  }

  public int weight() {
    return triggers.size() + changes.size();
  }

  void triggered(Rebalance.Trigger trigger) {
    finishedAt = NEVER;
    if (triggers.size() < MOST_TRIGGERS) {
      triggers.add(trigger);
    }
  }

  void waitedFor(Member member, long millis) {
    if (millis >= slowestMillis) {
      slowest = member;
      slowestMillis = millis;
    }
  }

  /**
   * @param at when the partition stopped or started to be read
   */
  void ownersChanged(PartitionId partition, List<Member> before, List<Member> after, long at) {
    Change change = changes.get(partition);
    if (change == null) {
      change = new Change(before);
      changes.put(partition, change);
    }
    change.after = after;
    if (after.isEmpty()) {
      change.stopped = true;
      change.stoppedAt = at;
    } else if (change.stoppedAt != NEVER) {
      change.pausedMillis += Math.max(0, at - change.stoppedAt);
      change.stoppedAt = NEVER;
    }
  }

  void finish(long now, long lag) {
    finishedAt = now;
    lagAfter = lag;
  }

  /** The run lies between two offsets, which tell whether it continues the one before. */
  void redelivered(RebalanceValue.RedeliveryValue run, long from, long until) {
    Change change = Objects.requireNonNull(changes.get(run.partition()));
    List<RebalanceValue.RedeliveryValue> runs = change.redeliveries;
    RebalanceValue.RedeliveryValue last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
    if (last != null
        && change.redeliveredUntil == from
        && isSame(last.from(), run.from())
        && isSame(last.to(), run.to())) {
      runs.set(
          runs.size() - 1,
          new RebalanceValue.RedeliveryValue(
              run.partition(),
              last.firstOffset(),
              run.lastOffset(),
              last.count() + run.count(),
              last.from(),
              last.to(),
              last.at()));
    } else if (runs.size() < MOST_RUNS_OF_A_PARTITION) {
      runs.add(run);
    } else {
      unknown = true;
    }
    change.redeliveredUntil = until;
  }

  boolean hasRedelivered(PartitionId partition) {
    Change change = changes.get(partition);
    return change != null && !change.redeliveries.isEmpty();
  }

  void redeliveriesUnknown() {
    unknown = true;
  }

  public RebalanceValue value(long now) {
    Map<PartitionId, Duration> pauses = new TreeMap<>();
    List<Rebalance.Move> moves = new ArrayList<>();
    List<Rebalance.Redelivery> redeliveries = new ArrayList<>();
    new TreeMap<>(changes)
        .forEach(
            (partition, change) -> {
              if (change.stopped) {
                long ongoing =
                    change.stoppedAt == NEVER
                        ? 0
                        : Math.max(0, Math.min(now, finishedAt) - change.stoppedAt);
                pauses.put(partition, Duration.ofMillis(change.pausedMillis + ongoing));
              }
              List<Member> losers = without(change.before, change.after);
              List<Member> gainers = without(change.after, change.before);
              for (int i = 0; i < Math.max(losers.size(), gainers.size()); i++) {
                moves.add(new RebalanceValue.MoveValue(partition, nth(losers, i), nth(gainers, i)));
              }
              redeliveries.addAll(change.redeliveries);
            });
    return new RebalanceValue(
        List.copyOf(triggers),
        isUnderWay() ? Optional.empty() : Optional.of(Instant.ofEpochMilli(finishedAt)),
        Collections.unmodifiableMap(pauses),
        Optional.ofNullable(slowest),
        List.copyOf(moves),
        unknown ? Optional.empty() : Optional.of(List.copyOf(redeliveries)),
        lagBefore,
        isUnderWay() ? OptionalLong.empty() : OptionalLong.of(lagAfter));
  }

  private static List<Member> without(List<Member> members, List<Member> others) {
    return members.stream()
        .filter(member -> others.stream().noneMatch(other -> isSame(member, other)))
        .toList();
  }

  private static Optional<Member> nth(List<Member> members, int index) {
    return index < members.size() ? Optional.of(members.get(index)) : Optional.empty();
  }

  private static boolean isSame(Member one, Member other) {
    return one.memberId().equals(other.memberId());
  }

  /** What the rebalance did to one partition. */
  private static final class Change {
    final List<Member> before;
    final List<RebalanceValue.RedeliveryValue> redeliveries = new ArrayList<>(0);
    List<Member> after = List.of();
    boolean stopped;
    long stoppedAt = NEVER;
    long pausedMillis;
    long redeliveredUntil;

    Change(List<Member> before) {
      this.before = before;
    }
  }
}

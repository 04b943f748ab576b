package dev.embeddedbroker.internal.history;

import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.Rebalance;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.shared.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** An immutable {@link Rebalance}. */
public record RebalanceValue(
    List<Rebalance.Trigger> triggers,
    Optional<Instant> finishedAt,
    Map<PartitionId, Duration> pauses,
    Optional<Member> slowestMember,
    List<Rebalance.Move> moves,
    Optional<List<Rebalance.Redelivery>> redeliveries,
    long lagBefore,
    OptionalLong lagAfter)
    implements Rebalance {

  @Override
  public RebalanceCause cause() {
    return triggers.get(0).cause();
  }

  @Override
  public Optional<Member> causedBy() {
    return triggers.get(0).member();
  }

  @Override
  public Instant startedAt() {
    return triggers.get(0).time();
  }

  @Override
  public Duration longestPause() {
    return pauses.values().stream().max(Comparator.naturalOrder()).orElse(Duration.ZERO);
  }

  @Override
  public String toString() {
    return describe(MemberNames.PLAIN);
  }

  public List<String> causes(MemberNames names) {
    return triggers.stream().map(trigger -> ((TriggerValue) trigger).describe(names)).toList();
  }

  public String describe(MemberNames names) {
    List<String> parts = new ArrayList<>();
    if (finishedAt.isEmpty()) {
      parts.add("under way");
    }
    if (!pauses.isEmpty()) {
      parts.add(
          Words.count(pauses.size(), "partition")
              + " paused up to "
              + Words.duration(longestPause().toMillis()));
    }
    slowestMember.ifPresent(member -> parts.add("slowest " + names.of(member)));
    parts.add(moves.size() + " moved");
    if (redeliveries.isEmpty()) {
      parts.add("redeliveries unknown");
    } else if (!redeliveries.get().isEmpty()) {
      long records = redeliveries.get().stream().mapToLong(Rebalance.Redelivery::count).sum();
      parts.add(Words.count(records, "record") + " fetched twice");
    }
    parts.add("lag " + lagBefore + (lagAfter.isPresent() ? " -> " + lagAfter.getAsLong() : ""));
    return Words.some(causes(names), 3) + ": " + String.join(", ", parts);
  }

  record TriggerValue(RebalanceCause cause, Optional<Member> member, Instant time)
      implements Rebalance.Trigger {
    @Override
    public String toString() {
      return describe(MemberNames.PLAIN);
    }

    String describe(MemberNames names) {
      String who = member.map(names::of).orElse("a member");
      return switch (cause) {
        case MEMBER_JOINED -> who + " joined";
        case MEMBER_LEFT -> who + " left";
        case SESSION_TIMED_OUT -> "the session of " + who + " timed out";
        case POLL_INTERVAL_EXCEEDED -> who + " overran max.poll.interval.ms";
        case SUBSCRIPTION_CHANGED ->
            member.isPresent()
                ? who + " changed its subscription"
                : "the subscribed topics changed";
        case PARTITIONS_ADDED -> "partitions were added";
        case PARTITIONS_REVOKED -> who + " gave up partitions";
        case CONFIG_CHANGED -> "a group config changed";
        case FORCED -> "the test forced it";
        case MEMBER_EVICTED -> "the test evicted " + who;
        case UNKNOWN -> "unknown cause" + (member.isPresent() ? " (" + who + ")" : "");
      };
    }
  }

  record MoveValue(PartitionId partition, Optional<Member> from, Optional<Member> to)
      implements Rebalance.Move {
    @Override
    public String toString() {
      return partition
          + from.map(member -> " from " + Words.name(member)).orElse("")
          + " to "
          + to.map(Words::name).orElse("nobody");
    }
  }

  /**
   * @param at when the first of the records was sent again
   */
  public record RedeliveryValue(
      PartitionId partition,
      long firstOffset,
      long lastOffset,
      long count,
      Member from,
      Member to,
      long at)
      implements Rebalance.Redelivery {
    @Override
    public String toString() {
      return describe(MemberNames.PLAIN);
    }

    public String describe(MemberNames names) {
      return partition
          + (firstOffset == lastOffset
              ? " offset " + firstOffset
              : " offsets " + firstOffset + " to " + lastOffset)
          + ", fetched by "
          + names.of(from)
          + " and again by "
          + names.of(to);
    }
  }
}

package dev.embeddedbroker;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One rebalance of a group, as it was when it was asked for: from the first thing that called for
 * it until the group was stable or empty again. Both rounds of a cooperative rebalance count as
 * one. Times are on the broker's clock, so they include its jumps.
 */
public interface Rebalance {
  /** Returns what started the rebalance: the cause of the first of its {@link #triggers()}. */
  RebalanceCause cause();

  /** Returns the member behind the {@link #cause()}, if there is one. */
  Optional<Member> causedBy();

  /** Returns, in order, what started the rebalance and what called for one while it lasted. */
  List<Trigger> triggers();

  /** Returns when the rebalance started. */
  Instant startedAt();

  /** Returns when the group was stable or empty again, or nothing while it rebalances. */
  Optional<Instant> finishedAt();

  /** Returns the longest of the {@link #pauses()}, or zero if no partition stopped. */
  Duration longestPause();

  /**
   * Returns each partition that stopped, and for how long: from when its owner gave it up until it
   * had an owner again or the rebalance ended. If the owner's session timed out, the pause counts
   * from its last sign of life, which is before the rebalance started.
   */
  Map<PartitionId, Duration> pauses();

  /**
   * Returns the member that took longest to rejoin, or that was waited for until it was removed.
   * Returns nothing if no member has had to rejoin.
   */
  Optional<Member> slowestMember();

  /** Returns the partitions whose owner is not the one from before the rebalance, in order. */
  List<Move> moves();

  /**
   * Returns the records that an earlier owner of a partition fetched, and that have been fetched
   * again to the member that this rebalance gave it to. The list grows as that member fetches, so
   * ask once the group has caught up. Consumers fetch ahead: the earlier owner may not have
   * processed all that it was sent.
   *
   * <p>Returns nothing if the broker cannot tell. A fetch names only its {@code client.id}, so that
   * is the case when consumers share one. It is always the case for a share group.
   */
  Optional<List<Redelivery>> redeliveries();

  /** Returns the group's {@link Group#lag() lag} when the rebalance started. */
  long lagBefore();

  /** Returns the group's {@link Group#lag() lag} when it finished, or nothing until then. */
  OptionalLong lagAfter();

  /** One thing that called for a rebalance. */
  interface Trigger {
    /** Returns what happened. */
    RebalanceCause cause();

    /** Returns the member that did it or that it happened to, if there is one. */
    Optional<Member> member();

    /** Returns when it happened. */
    Instant time();
  }

  /** A partition's change of owner. */
  interface Move {
    /** Returns the partition. */
    PartitionId partition();

    /** Returns its owner before the rebalance, if it had one. */
    Optional<Member> from();

    /** Returns its owner after the rebalance, if it has one. */
    Optional<Member> to();
  }

  /**
   * A run of records of one partition that were fetched twice. The broker cannot know whether the
   * first owner processed them.
   */
  interface Redelivery {
    /** Returns the partition. */
    PartitionId partition();

    /** Returns the offset at which the run starts. */
    long firstOffset();

    /** Returns the offset at which the run ends, which is part of it. */
    long lastOffset();

    /**
     * Returns how many records the run has. Transaction markers do not count, nor do aborted
     * records for a {@code read_committed} consumer.
     */
    long count();

    /** Returns the member that had last been sent the records. */
    Member from();

    /** Returns the member that was sent them again, which may be the same. */
    Member to();
  }
}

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
 *
 * <p>A cooperative rebalance shows as finished between its rounds, and then continues. When a
 * group's only member is evicted and comes back, there are two rebalances, because the group was
 * empty in between.
 *
 * <p>To learn which records were fetched twice, ask after {@link Group#awaitCaughtUp()}, and give
 * each consumer its own {@code client.id}.
 */
public interface Rebalance {
  /**
   * Returns what started the rebalance: the cause of the first of its {@link #triggers()}.
   *
   * <p>The cause is {@link RebalanceCause#UNKNOWN} when the protocol does not tell. A KIP-848
   * member gives no reason for leaving, and also leaves when {@code max.poll.interval.ms} runs out.
   * So its cause is {@link RebalanceCause#MEMBER_LEFT} only if it dropped its subscription as it
   * left, or had not been in the group for that long. A classic member that gives no reason, as
   * Java clients before 3.2 do, has left.
   */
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
   *
   * <p>A sign of life is a heartbeat, a commit or a delivery. An eager rebalance stops every
   * partition, and the other protocols stop those that move.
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
   *
   * <p>The broker cannot tell when records may have been fetched twice and one of these held: two
   * members had the same client id, or the partition's owner in another group had it; a second
   * connection fetched the partition from the same node under the owner's client id; or an owner
   * had fetched more than 64 separate ranges of the partition. Java consumers get distinct ids by
   * default, and librdkafka's all have {@code rdkafka}.
   *
   * <p>The two owners may be the same, as an eager consumer gives up everything and starts again
   * from its commit. A new owner that seeks back counts too, but a static member's restart with no
   * rebalance does not. Nor do offsets below the one fetched, though their batch is sent whole, or
   * responses that were corrupted or that a fault kept from the client.
   */
  Optional<List<Redelivery>> redeliveries();

  /**
   * Returns the group's {@link Group#lag() lag} when the rebalance started.
   *
   * <p>It is 0 for a group that has no assignment and no commit.
   */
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

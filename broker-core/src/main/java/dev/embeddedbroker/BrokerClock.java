package dev.embeddedbroker;

import java.time.Duration;
import java.time.Instant;

/** The broker's clock, which is real time plus all that the test has added to it. */
public interface BrokerClock {
  /** Returns the time on the broker's clock. */
  Instant now();

  /**
   * Moves the clock ahead, and fires in order the timers that fall due: sessions, transaction
   * time-outs, retention and expiry. They have all fired when this returns.
   *
   * <p>Clients keep real time, so the jump does not count against a group member that is still
   * connected. It does count against one that has disconnected or that a fault has cut off.
   *
   * <p>A member counts as disconnected even if its connection closed just before the call, and as
   * cut off under a {@link FaultRule#hold()} or {@link FaultRule#neverAnswer()} too. The jump
   * always counts for transactions, retention, the expiry of offsets and producer ids, and a {@link
   * FaultRule#delay}. It runs out a share group's locks once, however long it is. It never counts
   * for {@code fetch.max.wait.ms}, quotas, SASL sessions and tokens, or a client's own time-outs.
   *
   * <p>The periodic checks for expired offsets and preferred leaders run once, at the end of the
   * jump. A jump costs one pass over the partitions that hold records, however long it is.
   *
   * <p>A jump applies retention and any compaction that is due. {@code retention.bytes} then spares
   * no batch, and {@code retention.ms} spares only those that have been stored for less than both
   * itself and {@code log.retention.check.interval.ms}.
   *
   * <p>The first compaction that meets a tombstone keeps it, so one long jump compacts a topic and
   * a second removes its tombstones.
   *
   * <p>A batch ages from its newest timestamp, or from its arrival if it has none. Producers keep
   * real time, so a batch that arrives after a jump of 30 days is not 30 days old. For the same
   * reason, a timestamp passes {@code message.timestamp.before.max.ms} and {@code
   * message.timestamp.after.max.ms} if it is in range on either clock, or between them.
   *
   * @throws IllegalArgumentException if the duration is negative
   */
  void advance(Duration duration);
}

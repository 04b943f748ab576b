package dev.embeddedbroker.internal.group.epoch;

import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The deadlines of one member. A jump of the clock spares them while the member is in touch. */
public final class MemberTimers {
  /** What the member has to do in time: send a heartbeat, act on a rebalance, or sync. */
  public enum Timeout {
    SESSION,
    /** Give up what it was told to; for a classic member, rejoin. */
    REBALANCE,
    SYNC
  }

  /** How long before its join a client may have begun to count its poll interval. */
  private static final long POLL_BEFORE_JOIN_MILLIS = 10_000;

  private final BrokerTime time;

  /** On the real clock, which is the one that the client keeps. */
  private final long joinedAt;

  private @Nullable Peer peer;

  public MemberTimers(BrokerTime time) {
    this.time = time;
    this.joinedAt = time.real().elapsedMillis();
  }

  public void heardFrom(@Nullable Peer latest) {
    peer = latest;
  }

  public @Nullable Peer peer() {
    return peer;
  }

  public boolean isInTouch() {
    return peer != null && peer.isInTouch();
  }

  /** Starts the time-out anew. */
  public void expect(Timeout timeout, long withinMillis, Runnable otherwise) {
    time.scheduleSparing(new Key(this, timeout), withinMillis, this::isInTouch, otherwise);
  }

  /** A client's rebalance time-out is its {@code max.poll.interval.ms}, and it acts in a poll. */
  public void expectInPoll(Timeout timeout, long withinMillis, Consumer<RebalanceCause> otherwise) {
    expect(
        timeout,
        withinMillis,
        () ->
            otherwise.accept(
                isInTouch() ? RebalanceCause.POLL_INTERVAL_EXCEEDED : RebalanceCause.UNKNOWN));
  }

  /** Whether the member has been here long enough for its poll interval to have run out. */
  public boolean mayHaveMissedPoll(long pollIntervalMillis) {
    return time.real().elapsedMillis() - joinedAt + POLL_BEFORE_JOIN_MILLIS >= pollIntervalMillis;
  }

  public boolean isExpected(Timeout timeout) {
    return time.isScheduled(new Key(this, timeout));
  }

  public void cancel(Timeout timeout) {
    time.cancel(new Key(this, timeout));
  }

  public void cancelAll() {
    for (Timeout timeout : Timeout.values()) {
      cancel(timeout);
    }
  }

  private record Key(MemberTimers owner, Timeout timeout) {}
}

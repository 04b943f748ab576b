package dev.embeddedbroker.internal.group.epoch;

import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.time.BrokerTime;
import org.jspecify.annotations.Nullable;

/** The deadlines of one member. A jump of the clock spares them while the member is in touch. */
public final class MemberTimers {
  /** What the member has to do in time. */
  public enum Duty {
    HEARTBEAT,
    /** Give up what it was told to; for a classic member, rejoin. */
    REBALANCE,
    SYNC
  }

  private final BrokerTime time;
  private @Nullable Peer peer;

  public MemberTimers(BrokerTime time) {
    this.time = time;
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

  /** Starts the time for a duty anew. */
  public void expect(Duty duty, long withinMillis, Runnable otherwise) {
    time.scheduleSparing(new Key(this, duty), withinMillis, this::isInTouch, otherwise);
  }

  public boolean isExpected(Duty duty) {
    return time.isScheduled(new Key(this, duty));
  }

  public void cancel(Duty duty) {
    time.cancel(new Key(this, duty));
  }

  public void cancelAll() {
    for (Duty duty : Duty.values()) {
      cancel(duty);
    }
  }

  private record Key(MemberTimers owner, Duty duty) {}
}

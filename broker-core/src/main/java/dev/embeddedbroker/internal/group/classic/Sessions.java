package dev.embeddedbroker.internal.group.classic;

import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.time.BrokerTime;
import org.jspecify.annotations.Nullable;

/** The session timers of a classic group's members, and of the ids that it has promised. */
final class Sessions {
  private static final int NEW_MEMBER_JOIN_TIMEOUT_MILLIS = 300_000;

  private final ClassicGroup group;
  private final BrokerTime time;

  Sessions(ClassicGroup group, BrokerTime time) {
    this.group = group;
    this.time = time;
  }

  void heardFrom(ClassicMember member, Caller caller) {
    member.peer = caller.peer();
    renew(member);
  }

  void renew(ClassicMember member) {
    time.scheduleSparing(
        key(member.id),
        member.sessionTimeoutMillis,
        member::isInTouch,
        () -> {
          // One that waits for our answer cannot be expected to send heartbeats.
          if (member.parkedJoin == null && member.parkedSync == null) {
            group.rebalance.remove(member, RebalanceCause.SESSION_TIMED_OUT);
          }
        });
  }

  /** A newcomer may give up and join under another id, so it cannot wait for ever. */
  void awaitFirstGeneration(ClassicMember member) {
    time.scheduleSparing(
        key(member.id),
        NEW_MEMBER_JOIN_TIMEOUT_MILLIS,
        member::isInTouch,
        () -> group.rebalance.remove(member, RebalanceCause.SESSION_TIMED_OUT));
  }

  void promise(String memberId, int timeoutMillis, Peer peer) {
    group.roster.promisedIds.add(memberId);
    time.scheduleSparing(
        key(memberId),
        timeoutMillis,
        peer::isInTouch,
        () -> {
          group.roster.promisedIds.remove(memberId);
          group.rebalance.completeJoinIfReady();
        });
  }

  void end(String memberId) {
    time.cancel(key(memberId));
  }

  void endAll() {
    group.roster.members().forEach(member -> end(member.id));
    group.roster.promisedIds.forEach(this::end);
    group.roster.promisedIds.clear();
  }

  private Key key(String memberId) {
    return new Key(this, memberId);
  }

  private record Key(Sessions owner, String memberId) {
    // Written out, because a JVM takes tens of milliseconds to link the first generated ones.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key that
          && owner.equals(that.owner)
          && memberId.equals(that.memberId);
    }

    @Override
    public int hashCode() {
      return 31 * owner.hashCode() + memberId.hashCode();
    }
  }
}

package dev.embeddedbroker.internal.group.classic;

import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The session timers of a classic group's members, and of its pending members. */
final class Sessions {
  private static final int NEW_MEMBER_JOIN_TIMEOUT_MILLIS = 300_000;

  interface Listener {
    void sessionTimedOut(ClassicMember member);

    void pendingMemberTimedOut();
  }

  /** Ids that were handed out with MEMBER_ID_REQUIRED and have not come back yet (KIP-394). */
  private final Set<String> pending = new HashSet<>();

  private final BrokerTime time;
  private final Listener listener;

  Sessions(BrokerTime time, Listener listener) {
    this.time = time;
    this.listener = listener;
  }

  void heardFrom(ClassicMember member, Caller caller) {
    member.heardFrom(caller.peer());
    renew(member);
  }

  void renew(ClassicMember member) {
    time.scheduleSparing(
        key(member.id),
        member.metadata().sessionTimeoutMillis(),
        member::isInTouch,
        () -> {
          // One that waits for our answer cannot be expected to send heartbeats.
          if (!member.isAwaitingJoin() && !member.isAwaitingSync()) {
            listener.sessionTimedOut(member);
          }
        });
  }

  /** A newcomer may give up and join under another id, so it cannot wait for ever. */
  void awaitFirstGeneration(ClassicMember member) {
    pending.remove(member.id);
    time.scheduleSparing(
        key(member.id),
        NEW_MEMBER_JOIN_TIMEOUT_MILLIS,
        member::isInTouch,
        () -> listener.sessionTimedOut(member));
  }

  void addPending(String memberId, int timeoutMillis, Peer peer) {
    pending.add(memberId);
    time.scheduleSparing(
        key(memberId),
        timeoutMillis,
        peer::isInTouch,
        () -> {
          pending.remove(memberId);
          listener.pendingMemberTimedOut();
        });
  }

  boolean isPending(String memberId) {
    return pending.contains(memberId);
  }

  boolean hasPending() {
    return !pending.isEmpty();
  }

  /** Its timer runs on, and takes the rebalance further when it ends. */
  void removePending(String memberId) {
    pending.remove(memberId);
  }

  void end(String memberId) {
    pending.remove(memberId);
    time.cancel(key(memberId));
  }

  void endAllPending() {
    Set.copyOf(pending).forEach(this::end);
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

package dev.embeddedbroker.internal.history;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.util.HashSet;
import java.util.Set;

/** One stay of a member in its group. */
public final class MemberHistory {
  public static final long NEVER = Long.MAX_VALUE;

  final Set<PartitionId> owned = new HashSet<>();
  public final String clientId;
  public final long joinedAt;
  public MemberValue value;
  public long heardAt;
  public long leftAt = NEVER;

  /** Since when a rebalance has called for it to rejoin. */
  long dueSince = NEVER;

  /** Whether it has joined or rejoined in the present round. */
  public boolean answered = true;

  /** The cause of the latest trigger that named it, which for one that has gone says why. */
  public RebalanceCause lastCause = RebalanceCause.UNKNOWN;

  MemberHistory(MemberValue value, long now) {
    this.value = value;
    this.clientId = value.clientId();
    this.joinedAt = now;
    this.heardAt = now;
  }
}

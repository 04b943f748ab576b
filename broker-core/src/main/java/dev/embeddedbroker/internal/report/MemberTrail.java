package dev.embeddedbroker.internal.report;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.MemberValue;
import java.util.HashSet;
import java.util.Set;

/** One stay of a member in its group. */
final class MemberTrail {
  static final long NEVER = Long.MAX_VALUE;

  final Set<PartitionId> owned = new HashSet<>();
  final String clientId;
  final long joinedAt;
  MemberValue value;
  long heardAt;
  long leftAt = NEVER;

  /** Since when a rebalance has called for it to rejoin. */
  long dueSince = NEVER;

  /** Whether it has joined or rejoined in the present round. */
  boolean answered = true;

  /** The cause of the latest trigger that named it, which for one that has gone says why. */
  RebalanceCause lastCause = RebalanceCause.UNKNOWN;

  MemberTrail(MemberValue value, long now) {
    this.value = value;
    this.clientId = value.clientId();
    this.joinedAt = now;
    this.heardAt = now;
  }
}

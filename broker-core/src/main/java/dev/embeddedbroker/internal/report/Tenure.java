package dev.embeddedbroker.internal.report;

import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;

/**
 * A time for which a member owned a partition.
 *
 * @param member the member as it was when it got the partition
 * @param until {@link MemberTrail#NEVER} while it lasts
 * @param activeUntil earlier than {@code until} if the member went silent and timed out
 */
record Tenure(
    PartitionId partition,
    MemberTrail trail,
    Member member,
    long from,
    long activeUntil,
    long until) {
  static Tenure begin(PartitionId partition, MemberTrail trail, long now) {
    return new Tenure(partition, trail, trail.value, now, MemberTrail.NEVER, MemberTrail.NEVER);
  }

  Tenure end(long lastActive, long now) {
    return new Tenure(partition, trail, member, from, Math.max(from, lastActive), now);
  }
}

package dev.embeddedbroker.internal.history;

import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;

/**
 * A time for which a member owned a partition.
 *
 * @param member the member as it was when it got the partition
 * @param until {@link MemberHistory#NEVER} while it lasts
 * @param activeUntil earlier than {@code until} if the member went silent and timed out
 */
public record Ownership(
    PartitionId partition,
    MemberHistory trail,
    Member member,
    long from,
    long activeUntil,
    long until) {
  static Ownership begin(PartitionId partition, MemberHistory trail, long now) {
    return new Ownership(
        partition, trail, trail.value, now, MemberHistory.NEVER, MemberHistory.NEVER);
  }

  public Ownership end(long lastActive, long now) {
    return new Ownership(partition, trail, member, from, Math.max(from, lastActive), now);
  }
}

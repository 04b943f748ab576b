package dev.embeddedbroker.internal.group;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** News of groups, in the same terms for every protocol. */
public interface GroupListener {
  /**
   * Something calls for a rebalance. It comes before the change is made, and comes too when a
   * rebalance is already under way.
   *
   * @param member the member that caused it, if one did
   */
  default void rebalanceTriggered(
      GroupState group, RebalanceCause cause, @Nullable MemberValue member) {}

  /** A member has done its part: it has rejoined, or caught up with the group's epoch. */
  default void memberRejoined(GroupState group, String memberId) {}

  /**
   * The partitions that a member may consume right now: none after an eager revocation or a leave.
   */
  default void ownershipChanged(GroupState group, MemberValue member) {}

  /** The group is stable or empty again. */
  default void rebalanceFinished(GroupState group, int generation) {}

  /** The offsets of one commit that have taken effect. There is at least one. */
  default void offsetsCommitted(String groupId, Map<PartitionId, Long> offsets) {}

  default void groupDeleted(String groupId) {}
}

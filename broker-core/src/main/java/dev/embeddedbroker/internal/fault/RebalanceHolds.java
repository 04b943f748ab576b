package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.GroupListener;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import dev.embeddedbroker.internal.shared.text.Words;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds the rebalances of groups, and counts a hold as hit once it has one to hold. */
final class RebalanceHolds implements GroupListener {
  private final Groups groups;
  private final Map<ArmedFault, String> groupOfHold = new LinkedHashMap<>();

  RebalanceHolds(Groups groups) {
    this.groups = groups;
  }

  void add(String groupId, ArmedFault fault) {
    groupOfHold.put(fault, groupId);
    groups.holdRebalance(groupId);
    fault.holds(
        () -> {
          groupOfHold.remove(fault);
          if (!groupOfHold.containsValue(groupId)) {
            groups.releaseRebalance(groupId);
          }
        });
    GroupState group = groups.find(groupId);
    if (group != null && !group.isEmpty() && !group.isStable()) {
      hit(fault, groupId);
    }
  }

  @Override
  public void rebalanceTriggered(
      GroupState group, RebalanceCause cause, @Nullable MemberValue member) {
    groupOfHold.forEach(
        (fault, groupId) -> {
          if (groupId.equals(group.id()) && fault.isInForce()) {
            hit(fault, groupId);
          }
        });
  }

  private void hit(ArmedFault fault, String groupId) {
    fault.hit(groups.time().now(), "a rebalance of group " + Words.quoted(groupId));
  }
}

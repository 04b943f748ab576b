package dev.embeddedbroker.internal.group;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Passes each piece of news to every listener. */
public final class GroupListeners implements GroupListener {
  private final List<GroupListener> listeners = new ArrayList<>();

  public void add(GroupListener listener) {
    listeners.add(listener);
  }

  @Override
  public void rebalanceTriggered(
      GroupState group, RebalanceCause cause, @Nullable MemberValue member) {
    listeners.forEach(listener -> listener.rebalanceTriggered(group, cause, member));
  }

  @Override
  public void memberRejoined(GroupState group, String memberId) {
    listeners.forEach(listener -> listener.memberRejoined(group, memberId));
  }

  @Override
  public void ownershipChanged(GroupState group, MemberValue member) {
    listeners.forEach(listener -> listener.ownershipChanged(group, member));
  }

  @Override
  public void rebalanceFinished(GroupState group, int generation) {
    listeners.forEach(listener -> listener.rebalanceFinished(group, generation));
  }

  @Override
  public void offsetsCommitted(String groupId, Map<PartitionId, Long> offsets) {
    listeners.forEach(listener -> listener.offsetsCommitted(groupId, offsets));
  }

  @Override
  public void groupDeleted(String groupId) {
    listeners.forEach(listener -> listener.groupDeleted(groupId));
  }
}

package dev.embeddedbroker.internal.group;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** What each group subscribes to, or did when it last had members. */
public final class LastSubscriptions implements GroupListener {
  private final Map<String, Set<String>> byGroup = new HashMap<>();

  public Set<String> of(GroupState group) {
    return group.isEmpty() ? byGroup.getOrDefault(group.id(), Set.of()) : group.subscribedTopics();
  }

  @Override
  public void rebalanceFinished(GroupState group, int generation) {
    if (!group.isEmpty()) {
      byGroup.put(group.id(), group.subscribedTopics());
    }
  }

  @Override
  public void groupDeleted(String groupId) {
    byGroup.remove(groupId);
  }
}

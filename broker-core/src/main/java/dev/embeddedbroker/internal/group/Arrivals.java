package dev.embeddedbroker.internal.group;

import dev.embeddedbroker.internal.time.RealTime;
import java.util.HashMap;
import java.util.Map;

/**
 * The clients that are about to join a group. A new group gathers them before its first assignment,
 * since whoever came too late would wait for a second rebalance.
 */
public final class Arrivals {
  private static final long ARRIVAL_MILLIS = 200;
  private static final int MOST_GROUPS = 100;

  private final Map<String, Map<String, Long>> seenAtByGroup = new HashMap<>();
  private final RealTime time;
  private boolean gathers;

  Arrivals(RealTime time) {
    this.time = time;
  }

  /** Without this, a group starts as Kafka's does. */
  public void letGroupsGather() {
    gathers = true;
  }

  /** The real time at which a group that begins to gather now goes on, whoever is missing. */
  public long endOfGathering(long longestMillis) {
    return gathers ? time.elapsedMillis() + longestMillis : Long.MIN_VALUE;
  }

  public void expect(String groupId, String clientId) {
    seenAtByGroup.values().removeIf(clients -> !anyIsRecent(clients));
    if (seenAtByGroup.size() < MOST_GROUPS) {
      seenAtByGroup
          .computeIfAbsent(groupId, id -> new HashMap<>())
          .put(clientId, time.elapsedMillis());
    }
  }

  public void arrived(String groupId, String clientId) {
    Map<String, Long> clients = seenAtByGroup.get(groupId);
    if (clients != null) {
      clients.remove(clientId);
    }
  }

  public boolean anyExpected(String groupId) {
    return anyIsRecent(seenAtByGroup.getOrDefault(groupId, Map.of()));
  }

  private boolean anyIsRecent(Map<String, Long> clients) {
    long since = time.elapsedMillis() - ARRIVAL_MILLIS;
    return clients.values().stream().anyMatch(seenAt -> seenAt > since);
  }
}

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
  // Java consumers spin until they have joined, so each that is waited for slows the others.
  private static final long MILLIS_FOR_EACH_CLIENT = 20;
  private static final int MOST_GROUPS = 100;
  private static final int MOST_CLIENTS = 500;

  private final Map<String, Expected> byGroup = new HashMap<>();
  private final RealTime time;
  private boolean gathers;

  Arrivals(RealTime time) {
    this.time = time;
  }

  /** Without this, a group starts as Kafka's does. */
  public void letGroupsGather() {
    gathers = true;
  }

  /** Begins a wait that ends after that much real time, whoever is missing. */
  public Gathering gather(String groupId, long longestMillis) {
    return new Gathering(groupId, gathers ? time.elapsedMillis() + longestMillis : Long.MIN_VALUE);
  }

  public void expect(String groupId, String clientId) {
    if (!gathers) {
      return;
    }
    byGroup.values().removeIf(Expected::isOver);
    if (byGroup.size() < MOST_GROUPS) {
      byGroup.computeIfAbsent(groupId, id -> new Expected()).add(clientId);
    }
  }

  /** The client has made a member's request, which is a sign that the others are not far behind. */
  public void joined(String groupId, String clientId) {
    Expected expected = byGroup.get(groupId);
    if (expected != null && expected.seenAt.containsKey(clientId) && !expected.isOver()) {
      expected.lastJoinAt = time.elapsedMillis();
    }
    forget(groupId, clientId);
  }

  /** The client wanted something else of the group, as an admin client does. */
  public void forget(String groupId, String clientId) {
    Expected expected = byGroup.get(groupId);
    if (expected != null) {
      expected.seenAt.remove(clientId);
    }
  }

  /** One group's wait for its first members. */
  public final class Gathering {
    private final String groupId;
    private final long until;

    private Gathering(String groupId, long until) {
      this.groupId = groupId;
      this.until = until;
    }

    /** The group says whether it knows of a client that has begun to join. */
    public boolean goesOn(boolean anyHalfwayIn) {
      Expected expected = byGroup.get(groupId);
      return time.elapsedMillis() < until
          && (anyHalfwayIn || (expected != null && !expected.isOver()));
    }
  }

  /** One group's clients, who are given up on once none has come or joined for a while. */
  private final class Expected {
    final Map<String, Long> seenAt = new HashMap<>();
    long lastJoinAt = Long.MIN_VALUE;

    void add(String clientId) {
      if (seenAt.size() < MOST_CLIENTS) {
        seenAt.put(clientId, time.elapsedMillis());
      }
    }

    boolean isOver() {
      long since = time.elapsedMillis() - ARRIVAL_MILLIS - MILLIS_FOR_EACH_CLIENT * seenAt.size();
      return seenAt.values().stream().allMatch(at -> Math.max(at, lastJoinAt) <= since);
    }
  }
}

package dev.embeddedbroker.internal.group.streams;

import dev.embeddedbroker.internal.group.epoch.Epochs;
import java.util.HashMap;
import java.util.Map;

/**
 * Lets a member that a test has evicted learn of it once. Kafka Streams 4.4 can die if a heartbeat
 * fences it while it is already leaving over a refused commit. Kafka leaves that to chance, which
 * would make a test's controls unreliable.
 */
final class Evictions {
  /** Far more than a client needs to leave. One that stays on is then told by a heartbeat. */
  private static final int HEARTBEATS_SPARED = 300;

  private final Map<String, Integer> sparedHeartbeats = new HashMap<>();

  void add(String memberId) {
    sparedHeartbeats.put(memberId, 0);
  }

  /** If the member was evicted, the refusal of this commit tells it so. */
  void commits(String memberId) {
    sparedHeartbeats.replace(memberId, 0, HEARTBEATS_SPARED);
  }

  /** Whether to answer this heartbeat as if nothing had happened. */
  boolean spares(String memberId, int epoch) {
    if (epoch <= Epochs.JOIN) {
      sparedHeartbeats.remove(memberId);
    }
    int left = sparedHeartbeats.getOrDefault(memberId, 0);
    if (left > 0) {
      sparedHeartbeats.put(memberId, left - 1);
    }
    return left > 0;
  }
}

package dev.embeddedbroker.internal.cluster;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The feature flags of the cluster (KIP-584). */
public final class Features {
  public static final List<Range> SUPPORTED =
      List.of(
          new Range("group.version", 0, 1),
          new Range("kraft.version", 0, 1),
          new Range("metadata.version", 7, 33),
          new Range("share.version", 0, 2),
          new Range("streams.version", 0, 1),
          new Range("transaction.version", 0, 2),
          new Range("eligible.leader.replicas.version", 0, 1));

  private final Map<String, Integer> levels = new LinkedHashMap<>();
  private long epoch;

  public Features() {
    for (Range range : SUPPORTED) {
      // Level 0 of kraft.version is a quorum whose voters are fixed, as ours are.
      levels.put(range.name, range.name.equals("kraft.version") ? 0 : range.max);
    }
  }

  /** The finalized level of a feature; 0 means off. */
  public int level(String name) {
    return levels.getOrDefault(name, 0);
  }

  public boolean tracksEligibleLeaders() {
    return level("eligible.leader.replicas.version") > 0;
  }

  public void setLevel(String name, int level) {
    levels.put(name, level);
    epoch++;
  }

  public long epoch() {
    return epoch;
  }

  /** The levels of one feature that Kafka 4.4 supports. */
  public record Range(String name, int min, int max) {}
}

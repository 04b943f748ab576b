package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.internal.config.Release;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The feature flags of the cluster (KIP-584). */
public final class Features {
  private static final List<Range> CURRENT =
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

  private final List<Range> supported = new ArrayList<>();

  public Features(Release release) {
    for (Range range : CURRENT) {
      // Level 0 of kraft.version is a quorum whose voters are fixed, as ours are.
      int level =
          release.isCurrent()
              ? (range.name.equals("kraft.version") ? 0 : range.max)
              : release.levelOf(range.name).orElse(-1);
      if (level >= 0) {
        levels.put(range.name, level);
        supported.add(new Range(range.name, range.min, Math.max(1, level)));
      }
    }
  }

  public List<Range> supported() {
    return Collections.unmodifiableList(supported);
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

  /** The levels of one feature that the broker supports. */
  public record Range(String name, int min, int max) {}
}

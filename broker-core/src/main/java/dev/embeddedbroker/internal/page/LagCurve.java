package dev.embeddedbroker.internal.page;

import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.history.GroupHistory;
import dev.embeddedbroker.internal.history.PartitionHistory;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.PartitionLog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;

/**
 * A group's lag over time. It is worked out afterwards, from when batches were stored and offsets
 * committed, so that neither an append nor a commit has to count anything.
 */
final class LagCurve {
  private static final int MOST_POINTS = 300;
  private static final int BATCHES_SAMPLED = 64;

  private LagCurve() {}

  /** The lag from each time on. */
  static SortedMap<Long, Long> of(GroupHistory group, Cluster cluster, long start, long end) {
    Map<PartitionHistory, PartitionLog> logs = new HashMap<>();
    SortedSet<Long> changes = new TreeSet<>();
    for (PartitionHistory trail : group.partitions.values()) {
      Partition partition = cluster.partition(trail.id);
      if (partition != null && partition.hasLog()) {
        logs.put(trail, partition.log());
        // The moment before a commit is a peak.
        LongStream.of(trail.commits.times())
            .forEach(time -> changes.addAll(List.of(time - 1, time)));
        List<Batch> batches = partition.log().batchesFrom(0);
        for (int i = batches.size() - 1; i >= 0; i -= 1 + batches.size() / BATCHES_SAMPLED) {
          changes.add(batches.get(i).storedAt());
        }
      }
    }
    List<Long> inside = List.copyOf(changes.subSet(start, end));
    SortedMap<Long, Long> curve = new TreeMap<>(Map.of(start, 0L, end, 0L));
    for (int i = 0; i < inside.size(); i += 1 + inside.size() / MOST_POINTS) {
      curve.put(inside.get(i), 0L);
    }
    logs.forEach((trail, log) -> curve.replaceAll((time, sum) -> sum + lagAt(time, trail, log)));
    return curve;
  }

  private static long lagAt(long time, PartitionHistory trail, PartitionLog log) {
    List<Batch> batches = log.batchesFrom(0);
    int low = 0;
    int high = batches.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (batches.get(middle).storedAt() > time) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    long later = low == batches.size() ? 0 : log.countCommittedFrom(batches.get(low).baseOffset());
    return Math.max(0, log.countCommittedFrom(trail.commits.at(time)) - later);
  }
}

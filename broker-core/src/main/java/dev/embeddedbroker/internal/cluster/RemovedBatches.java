package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.log.Batch;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The batches that came during this test and have since expired, been compacted or been deleted. An
 * assertion that a record never comes must see them too.
 */
public final class RemovedBatches implements ClusterListener {
  private static final long MOST_BYTES = Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 64);
  private static final int OVERHEAD_BYTES = 200;

  private final Map<Long, Removed> byArrival = new LinkedHashMap<>();
  private final Set<String> incomplete = new HashSet<>();
  private final Cluster cluster;
  private long firstArrival;
  private long bytes;

  public record Removed(PartitionId partition, Batch batch, boolean aborted) {}

  public RemovedBatches(Cluster cluster) {
    this.cluster = cluster;
  }

  /** What came before now, and goes later, belongs to an earlier test. */
  public void beginTest() {
    firstArrival = cluster.arrivals();
    byArrival.clear();
    incomplete.clear();
    bytes = 0;
  }

  public boolean cameInThisTest(Batch batch) {
    return batch.arrival() >= firstArrival;
  }

  public List<Removed> of(String topic) {
    return byArrival.values().stream()
        .filter(each -> each.partition.topic().equals(topic))
        .toList();
  }

  /** Says so if more of the topic was removed than is kept here. */
  public Optional<String> gapIn(String topic) {
    return incomplete.contains(topic)
        ? Optional.of(
            "more than "
                + (MOST_BYTES >> 20)
                + " MB of records were removed during the test, by retention, compaction or deletion, and cannot be checked."
                + " Call broker.verify() before they go.")
        : Optional.empty();
  }

  @Override
  public void removing(Partition partition, List<Batch> batches) {
    if (partition.topic().isInternal()) {
      return;
    }
    for (Batch batch : batches) {
      // Compaction may shrink a batch several times, and the first form has every record.
      if (batch.isControl() || !cameInThisTest(batch) || byArrival.containsKey(batch.arrival())) {
        continue;
      }
      if (bytes + batch.size() + OVERHEAD_BYTES > MOST_BYTES) {
        incomplete.add(partition.id().topic());
      } else {
        bytes += batch.size() + OVERHEAD_BYTES;
        byArrival.put(
            batch.arrival(),
            new Removed(partition.id(), batch, partition.log().transactions().isAborted(batch)));
      }
    }
  }

  @Override
  public void topicDeleted(ClusterTopic topic) {
    for (Partition partition : topic.partitions()) {
      if (partition.hasLog()) {
        removing(partition, partition.log().batchesFrom(0));
      }
    }
  }
}

package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.internal.config.Limit;
import dev.embeddedbroker.internal.config.Limits;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.CleanupPolicy;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.stream.Stream;

/** Refuses what would take a broker past its partitions, its stored bytes or the heap. */
public final class Capacity implements ClusterListener {
  // A broker that has taken in less than this is not what fills the heap.
  private static final int BYTES_BETWEEN_HEAP_CHECKS = 64 * 1024;
  // What a small request or a new partition leaves behind in objects, roughly.
  private static final int OBJECT_BYTES = 512;
  // Groups may go further than records, so that consumers can still drain a full broker.
  private static final int STATE_HEAP_PERCENT = 8;
  private static final int STATE_SHARE_OF_STORAGE = 4;

  private final Cluster cluster;
  public final Limits limits;
  private final BrokerTime time;
  private final HeapGauge heap;
  private long partitionsAtMost;
  private long storedAtMost;
  private long internalSinceCompaction;
  private long sinceHeapCheck;

  Capacity(Cluster cluster, Limits limits, BrokerTime time) {
    this.cluster = cluster;
    this.limits = limits;
    this.time = time;
    this.heap = new HeapGauge(time.real());
  }

  public void requireRoomForPartitions(int count) {
    long limit = limits.of(Limit.PARTITIONS);
    if (partitionsAtMost + count > limit) {
      partitionsAtMost =
          cluster.topics().stream()
              .filter(topic -> !topic.isInternal())
              .mapToLong(topic -> topic.partitions().size())
              .sum();
      if (partitionsAtMost + count > limit) {
        throw limits.refusal(
            Limit.PARTITIONS,
            "Cannot add " + count + " partitions to the " + partitionsAtMost + " there are");
      }
    }
  }

  public void requireRoomForRecords(int bytes) {
    requireStorage(bytes, 0);
    requireHeap(bytes, 0);
  }

  /** For a request that adds members, offsets, transactions or the like. */
  public void requireRoomForState(int requestBytes) {
    requireStorage(0, limits.of(Limit.STORED_BYTES) / STATE_SHARE_OF_STORAGE);
    requireHeap(requestBytes, STATE_HEAP_PERCENT);
  }

  @Override
  public void appended(Partition partition, Batch batch) {
    storedAtMost += batch.size();
    internalSinceCompaction += partition.topic().isInternal() ? batch.size() : 0;
  }

  void partitionsAdded(int count) {
    partitionsAtMost += count;
    sinceHeapCheck += (long) count * OBJECT_BYTES;
  }

  // Deletions are not tracked: the total only grows, and is counted afresh when it matters.
  private void requireStorage(int bytes, long allowance) {
    long limit = limits.of(Limit.STORED_BYTES);
    if (storedAtMost + bytes - allowance > limit) {
      if (internalSinceCompaction > limit / 16) {
        compactInternalTopics();
      }
      storedAtMost =
          cluster.topics().stream()
              .flatMap(Capacity::logs)
              .mapToLong(PartitionLog::sizeInBytes)
              .sum();
      if (storedAtMost + bytes - allowance > limit) {
        throw limits.refusal(
            Limit.STORED_BYTES, "Cannot store more than the " + storedAtMost + " bytes there are");
      }
    }
  }

  private void requireHeap(int bytes, int allowancePercent) {
    sinceHeapCheck += bytes + OBJECT_BYTES;
    if (sinceHeapCheck >= BYTES_BETWEEN_HEAP_CHECKS) {
      if (heap.isAbove(limits.of(Limit.HEAP_PERCENT) + allowancePercent)) {
        throw limits.refusal(Limit.HEAP_PERCENT, "Cannot store more in a heap that is nearly full");
      }
      sinceHeapCheck = 0;
    }
  }

  private void compactInternalTopics() {
    internalSinceCompaction = 0;
    for (ClusterTopic topic : cluster.topics()) {
      if (topic.isInternal() && CleanupPolicy.COMPACT.appliesTo(topic.config())) {
        logs(topic).forEach(log -> log.compactor().compact(topic.config(), time.now()));
      }
    }
  }

  private static Stream<PartitionLog> logs(ClusterTopic topic) {
    return topic.partitions().stream().filter(Partition::hasLog).map(Partition::log);
  }
}

package dev.embeddedbroker.internal.group;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.Partition;
import java.util.SortedMap;

/** A group that commits no offsets, and keeps track of its place in each partition itself. */
public interface OwnOffsets {
  /** The first offset that the group has not finished with, where it has begun to read. */
  SortedMap<PartitionId, Long> startOffsets();

  /** The committed records that it has not finished with, on each partition that it reads. */
  SortedMap<PartitionId, Long> lag();

  /** Forgets all deliveries on the partition, and starts again at the offset. */
  void restartAt(Partition partition, long offset);

  /** A reset has hidden every record, so none is in flight any longer. */
  void recordsHidden();
}

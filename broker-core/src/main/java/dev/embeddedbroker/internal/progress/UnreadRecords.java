package dev.embeddedbroker.internal.progress;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.shared.wait.Backlog;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Which of the records that were written in this test have been sent to no consumer. */
final class UnreadRecords {
  private final Map<PartitionId, Writes> byPartition = new HashMap<>();
  private final Cluster cluster;

  private static final class Writes {
    /** The end of the log before each sender's latest write. */
    final Map<Backlog.Sender, Long> latest = new HashMap<>(2);

    long deliveredTo;
    boolean fetchedSince;
  }

  UnreadRecords(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Call it before the records are stored, since storing them can answer a fetch. */
  void writing(PartitionId id, Backlog.Sender sender) {
    Partition partition = cluster.partition(id);
    if (partition != null && !partition.topic().isInternal()) {
      Writes writes = byPartition.computeIfAbsent(id, same -> new Writes());
      long end = partition.log().endOffset();
      // Senders that come and go without end must not fill the heap.
      if (writes.latest.size() < 100 || writes.latest.containsKey(sender)) {
        writes.latest.put(sender, end);
      }
      writes.fetchedSince = false;
    }
  }

  void fetched(PartitionId id) {
    Writes writes = byPartition.get(id);
    if (writes != null) {
      writes.fetchedSince = true;
    }
  }

  void delivered(PartitionId id) {
    Writes writes = byPartition.get(id);
    Partition partition = cluster.partition(id);
    if (writes != null && partition != null) {
      writes.deliveredTo = partition.log().endOffset();
    }
  }

  void topicDeleted(String topic) {
    byPartition.keySet().removeIf(id -> id.topic().equals(topic));
  }

  void clear() {
    byPartition.clear();
  }

  Set<Backlog.Unread> unread(Predicate<PartitionId> hasReader) {
    Set<Backlog.Unread> unread = new HashSet<>();
    byPartition.forEach(
        (id, writes) ->
            writes.latest.forEach(
                (sender, from) -> {
                  if (from >= writes.deliveredTo && hasRecords(id, from)) {
                    unread.add(
                        new Backlog.Unread(
                            id.topic(), sender, writes.fetchedSince || hasReader.test(id)));
                  }
                }));
    return unread;
  }

  Set<Backlog.Sender> sendersHeard() {
    Set<Backlog.Sender> heard = new HashSet<>();
    for (Writes writes : byPartition.values()) {
      writes.latest.forEach(
          (sender, from) -> {
            if (from < writes.deliveredTo) {
              heard.add(sender);
            }
          });
    }
    return heard;
  }

  private boolean hasRecords(PartitionId id, long from) {
    Partition partition = cluster.partition(id);
    return partition != null && partition.log().countCommittedFrom(from) > 0;
  }
}

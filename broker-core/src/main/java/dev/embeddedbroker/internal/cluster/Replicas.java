package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.PartitionLog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;

/**
 * What the replicas of one partition hold. A healthy follower has the leader's log, and takes no
 * room here. Only one that is paused, stopped or crashed has a copy, which shares the leader's
 * batches.
 */
final class Replicas {
  private final Map<Integer, Copy> behind = new HashMap<>();
  private final Partition partition;

  /** The leader's log up to an offset, and then batches that the leader does not have. */
  private record Copy(long shared, List<Batch> own) {}

  Replicas(Partition partition) {
    this.partition = partition;
  }

  boolean isEmpty() {
    return behind.isEmpty();
  }

  /** How much of the leader's log the node has. */
  long endOn(int node) {
    Copy copy = behind.get(node);
    return copy == null ? partition.endOffset() : copy.shared;
  }

  /** The offset that the high watermark must not pass, if a replica in sync is not following. */
  OptionalLong limitOf(List<Integer> inSync) {
    return inSync.stream().filter(behind::containsKey).mapToLong(this::endOn).min();
  }

  void stopFollowing(int node) {
    behind.putIfAbsent(node, new Copy(partition.endOffset(), List.of()));
  }

  void startEmpty(int node) {
    behind.put(node, new Copy(0, List.of()));
  }

  /** Returns the batches that the node drops, as the leader does not have them. */
  List<Batch> follow(int node) {
    Copy copy = behind.remove(node);
    return copy == null ? List.of() : copy.own;
  }

  /** Makes the node's log the partition's, and returns the batches that only others have now. */
  List<Batch> lead(int node, List<Integer> others) {
    Copy copy = behind.remove(node);
    if (copy == null || (copy.shared >= partition.endOffset() && copy.own.isEmpty())) {
      return List.of();
    }
    PartitionLog log = partition.log();
    List<Batch> lost = List.copyOf(log.batchesFrom(copy.shared));
    for (int other : others) {
      if (other != node) {
        stopFollowing(other);
        behind.compute(
            other, (same, theirs) -> besides(copy, Objects.requireNonNull(theirs), lost));
      }
    }
    log.replaceFrom(copy.shared, copy.own);
    return lost;
  }

  /** Restates a copy against the log of a new leader. */
  private static Copy besides(Copy leader, Copy other, List<Batch> lost) {
    if (other.shared < leader.shared) {
      return other;
    }
    List<Batch> own =
        new ArrayList<>(lost.stream().filter(batch -> batch.lastOffset() < other.shared).toList());
    own.addAll(other.own);
    int common = 0;
    while (common < Math.min(own.size(), leader.own.size())
        && own.get(common).arrival() == leader.own.get(common).arrival()) {
      common++;
    }
    return new Copy(
        common == 0 ? leader.shared : own.get(common - 1).lastOffset() + 1,
        List.copyOf(own.subList(common, own.size())));
  }
}

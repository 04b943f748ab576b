package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.internal.log.Batch;
import java.util.List;

/** Keeps each replica's copy in step with who leads and who follows. Copying takes no time. */
record Replication(Cluster cluster) {
  /** Call it before a change, while the log is still the one that the replicas have followed. */
  void freeze(Partition partition) {
    boolean led = isLed(partition);
    for (int replica : partition.replicas()) {
      if (!led || (replica != partition.leader() && !node(replica).follows())) {
        partition.copies().stopFollowing(replica);
      }
    }
  }

  /** Call it after a change, with the replicas from before it. */
  void resume(Partition partition, List<Integer> earlierReplicas) {
    Replicas copies = partition.copies();
    partition.replicas().stream()
        .filter(replica -> !earlierReplicas.contains(replica))
        .forEach(copies::startEmpty);
    if (isLed(partition)) {
      takeOver(partition);
      for (int replica : partition.replicas()) {
        if (node(replica).follows()) {
          List<Batch> dropped = copies.follow(replica);
          if (!dropped.isEmpty()) {
            cluster.tell(listener -> listener.replicaTruncated(partition, replica, dropped));
          }
        }
      }
    }
    earlierReplicas.stream()
        .filter(replica -> !partition.replicas().contains(replica))
        .forEach(copies::follow);
    freeze(partition);
  }

  boolean isCaughtUp(Partition partition, int replica) {
    return isLed(partition) && node(replica).follows();
  }

  boolean isTooSlow(Partition partition, int replica) {
    return isLed(partition)
        && node(replica).hasLaggedTooLong()
        && partition.endOffsetOn(replica) < partition.endOffset();
  }

  private void takeOver(Partition partition) {
    InternalTopic internal = InternalTopic.named(partition.topic().name());
    // These coordinators acknowledge only what was replicated, and what was not may as well have
    // been.
    if (internal == InternalTopic.TRANSACTIONS || internal == InternalTopic.SHARE_STATE) {
      partition.copies().follow(partition.leader());
      return;
    }
    long acknowledged = partition.hasLog() ? partition.log().highWatermark() : 0;
    List<Batch> lost = partition.copies().lead(partition.leader(), partition.replicas());
    if (lost.isEmpty()) {
      return;
    }
    cluster.tell(listener -> listener.batchesLost(partition, lost));
    // A coordinator sends a marker again until it has been replicated.
    for (Batch batch : lost) {
      if (batch.isControl()
          && batch.baseOffset() >= acknowledged
          && partition.log().transactions().open().containsKey(batch.producerId())) {
        cluster.append(partition, cluster.ownBatch(batch.bytes().clone()));
      }
    }
  }

  private boolean isLed(Partition partition) {
    return partition.leader() != Partition.NO_LEADER && node(partition.leader()).isAlive();
  }

  private ClusterNode node(int id) {
    return cluster.nodes().get(id);
  }
}

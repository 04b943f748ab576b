package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.internal.log.Batch;
import java.util.List;

/** News of the cluster, for the rooms above it. Each call comes after the change. */
public interface ClusterListener {
  default void topicCreated(ClusterTopic topic) {}

  /** The topic that has just been created was made on first use. */
  default void topicAutoCreated(ClusterTopic topic) {}

  default void topicDeleted(ClusterTopic topic) {}

  default void partitionsAdded(ClusterTopic topic) {}

  /** The partition has another leader, or none, or the same under a new epoch. */
  default void leaderChanged(Partition partition) {}

  default void appended(Partition partition, Batch batch) {}

  /**
   * The batches are about to leave the log, or to lose records. Unlike the others, it comes before.
   */
  default void removing(Partition partition, List<Batch> batches) {}

  /** Consumers may now read what was appended while replicas were missing or behind. */
  default void watermarkReleased(Partition partition) {}

  /**
   * A replica that lacked these batches has become the leader. It comes before the news of that.
   */
  default void batchesLost(Partition partition, List<Batch> batches) {}

  /** A follower has dropped batches that its leader does not have. */
  default void replicaTruncated(Partition partition, int nodeId, List<Batch> batches) {}

  default void nodeCrashed(int nodeId) {}

  /** What the node held in its memory alone is lost. Its partitions have yet to move. */
  default void nodeStopped(int nodeId) {}
}

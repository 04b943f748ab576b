package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.log.PartitionLog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One partition: who leads it, who holds it, and its log. */
public final class Partition {
  public static final int NO_LEADER = -1;

  private final ClusterTopic topic;
  private final PartitionId id;
  private List<Integer> replicas;
  private List<Integer> inSyncReplicas;
  private int leader;
  private int leaderEpoch;
  private @Nullable PartitionLog log;

  Partition(ClusterTopic topic, int index, List<Integer> replicas, List<Integer> running) {
    this.topic = topic;
    this.id = new PartitionId(topic.name(), index);
    this.replicas = List.copyOf(replicas);
    this.inSyncReplicas = List.copyOf(running);
    this.leader = running.isEmpty() ? NO_LEADER : running.get(0);
  }

  public ClusterTopic topic() {
    return topic;
  }

  public PartitionId id() {
    return id;
  }

  public int index() {
    return id.partition();
  }

  public List<Integer> replicas() {
    return replicas;
  }

  public List<Integer> inSyncReplicas() {
    return inSyncReplicas;
  }

  public int leader() {
    return leader;
  }

  public int leaderEpoch() {
    return leaderEpoch;
  }

  /** Made on first use, so that the many partitions of internal topics cost nothing until then. */
  public PartitionLog log() {
    if (log == null) {
      log = new PartitionLog();
    }
    return log;
  }

  /** The error for a client that takes the node for the leader at that epoch (-1 for any). */
  public ErrorCode checkLeader(int nodeId, int clientEpoch) {
    if (!replicas.contains(nodeId)) {
      return ErrorCode.NOT_LEADER_OR_FOLLOWER;
    }
    if (clientEpoch != -1 && clientEpoch != leaderEpoch) {
      return clientEpoch < leaderEpoch
          ? ErrorCode.FENCED_LEADER_EPOCH
          : ErrorCode.UNKNOWN_LEADER_EPOCH;
    }
    return nodeId == leader ? ErrorCode.NONE : ErrorCode.NOT_LEADER_OR_FOLLOWER;
  }
}

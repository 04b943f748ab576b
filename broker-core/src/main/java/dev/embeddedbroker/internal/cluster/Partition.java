package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.log.PartitionLog;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One partition: who leads it, who holds it, and its log. {@link Leadership} moves it. */
public final class Partition {
  public static final int NO_LEADER = -1;

  private final Cluster cluster;
  private final ClusterTopic topic;
  private final PartitionId id;
  private List<Integer> replicas;
  private List<Integer> inSyncReplicas;
  private List<Integer> eligibleLeaders;
  private @Nullable Reassignment reassignment;
  private int leader;
  private int lastLeader;
  private int leaderEpoch;
  private @Nullable PartitionLog log;
  private @Nullable Replicas copies;

  Partition(
      Cluster cluster,
      ClusterTopic topic,
      int index,
      List<Integer> replicas,
      List<Integer> running) {
    this.cluster = cluster;
    this.topic = topic;
    this.id = new PartitionId(topic.name(), index);
    this.replicas = List.copyOf(replicas);
    this.inSyncReplicas = List.copyOf(running);
    this.eligibleLeaders = running.isEmpty() ? this.replicas : List.of();
    this.leader = running.isEmpty() ? NO_LEADER : running.get(0);
    this.lastLeader = leader;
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

  /** The replicas that have left the ISR but hold every committed record (KIP-966). */
  public List<Integer> eligibleLeaders() {
    return eligibleLeaders;
  }

  /** The last leader of a partition that has none now. */
  public List<Integer> lastKnownLeader() {
    return leader == NO_LEADER && lastLeader != NO_LEADER ? List.of(lastLeader) : List.of();
  }

  /** The move to other replicas that waits for a stopped node, if there is one. */
  public @Nullable Reassignment reassignment() {
    return reassignment;
  }

  /** The topic's min.insync.replicas, which Kafka caps at the number of replicas. */
  public int minInSync() {
    return Math.min(topic.config().getInt("min.insync.replicas"), replicas.size());
  }

  public boolean lacksInSyncReplicas() {
    return inSyncReplicas.size() < minInSync();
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
      log = new PartitionLog(batches -> cluster.removing(this, batches));
    }

    return log;
  }

  public long endOffset() {
    return log == null ? 0 : log.endOffset();
  }

  /** How much of the leader's log a replica has. */
  public long endOffsetOn(int nodeId) {
    return copies == null ? endOffset() : copies.endOn(nodeId);
  }

  Replicas copies() {
    if (copies == null) {
      copies = new Replicas(this);
    }
    return copies;
  }

  /** The offset that the high watermark must not pass, if a replica in sync is not following. */
  OptionalLong replicatedTo() {
    return copies == null || copies.isEmpty()
        ? OptionalLong.empty()
        : copies.limitOf(inSyncReplicas);
  }

  /** Whether the high watermark has yet to reach the offset at which the leader's epoch began. */
  public boolean lagsBehindItsElection() {
    return log != null
        && log.highWatermark() < log.endOffset()
        && log.epochs(leaderEpoch).at(log.highWatermark()) < leaderEpoch;
  }

  /** Whether the log has been made yet. */
  public boolean hasLog() {
    return log != null;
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

  void setReplicas(List<Integer> nodeIds, @Nullable Reassignment pending) {
    replicas = List.copyOf(nodeIds);
    reassignment = pending;
  }

  void setInSync(List<Integer> inSync, List<Integer> eligible) {
    inSyncReplicas = List.copyOf(inSync);
    eligibleLeaders = List.copyOf(eligible);
  }

  void beginEpoch(int newLeader) {
    leader = newLeader;
    lastLeader = newLeader == NO_LEADER ? lastLeader : newLeader;
    leaderEpoch++;
  }

  /** While it lasts, the partition has both its old replicas and its new ones. */
  public record Reassignment(List<Integer> adding, List<Integer> removing) {}
}

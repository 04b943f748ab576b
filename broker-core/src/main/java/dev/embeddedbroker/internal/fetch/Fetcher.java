package dev.embeddedbroker.internal.fetch;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import java.util.Comparator;
import java.util.Objects;
import java.util.OptionalInt;
import org.apache.kafka.common.message.FetchRequestData;

/**
 * Who fetches, from which node, and within which limits.
 *
 * @param rack the consumer's, if the broker sends consumers to a replica in their rack; else empty
 * @param replicaId a follower's node id, or a negative number for anyone else
 */
record Fetcher(
    Peer peer,
    String clientId,
    String rack,
    int nodeId,
    short version,
    int replicaId,
    boolean committedOnly,
    int minBytes,
    int maxBytes,
    Horizon horizon) {
  private static final int FUTURE_LOCAL_REPLICA = -3;

  static Fetcher of(FetchRequestData request, Caller caller, Settings broker, Horizon horizon) {
    int replicaId = Fetches.replicaId(request, caller);
    int maxBytes =
        Math.min(
            request.maxBytes(),
            Math.min(broker.getInt("fetch.max.bytes"), caller.peer().fetchAllowance()));

    return new Fetcher(
        caller.peer(),
        caller.clientId(),
        request.rackId().isEmpty()
                || Objects.toString(broker.find("replica.selector.class"), "").isBlank()
            ? ""
            : request.rackId(),
        caller.nodeId(),
        caller.version(),
        replicaId,
        isConsumer(replicaId) && request.isolationLevel() == 1,
        Math.min(request.minBytes(), maxBytes),
        maxBytes,
        horizon);
  }

  /**
   * The replica in the consumer's rack that has the most, unless the leader is there too (KIP-392).
   */
  OptionalInt nearerReplica(Cluster cluster, Partition partition, long offset) {
    if (rack.isEmpty()
        || !isConsumer(replicaId)
        || nodeId != partition.leader()
        || rack.equals(cluster.nodes().get(nodeId).rack())) {
      return OptionalInt.empty();
    }
    return partition.inSyncReplicas().stream()
        .filter(
            replica ->
                rack.equals(cluster.nodes().get(replica).rack())
                    && partition.endOffsetOn(replica) >= offset)
        .max(Comparator.comparingLong(partition::endOffsetOn))
        .map(OptionalInt::of)
        .orElse(OptionalInt.empty());
  }

  long visibleEnd(Partition partition) {
    PartitionLog log = partition.log();
    if (!isConsumer(replicaId)) {
      return log.endOffset();
    }
    return Math.min(
        committedOnly ? log.lastStableOffset() : log.highWatermark(),
        Math.min(partition.endOffsetOn(nodeId), horizon.of(peer, partition)));
  }

  /** Whether this node serves the partition to this fetcher, who knows of that leader epoch. */
  ErrorCode check(Partition partition, int leaderEpoch) {
    ErrorCode error = partition.checkLeader(nodeId, leaderEpoch);
    if (replicaId < 0) {
      // From version 11 a consumer may read from a follower (KIP-392).
      boolean anyReplica = version >= 11 || replicaId == FUTURE_LOCAL_REPLICA;
      return error == ErrorCode.NOT_LEADER_OR_FOLLOWER
              && anyReplica
              && partition.replicas().contains(nodeId)
          ? ErrorCode.NONE
          : error;
    }
    if (error == ErrorCode.NONE
        && (replicaId == nodeId || !partition.replicas().contains(replicaId))) {
      return leaderEpoch == -1 ? ErrorCode.NOT_LEADER_OR_FOLLOWER : ErrorCode.UNKNOWN_LEADER_EPOCH;
    }
    return error;
  }

  private static boolean isConsumer(int replicaId) {
    return replicaId < 0 && replicaId != FUTURE_LOCAL_REPLICA;
  }
}

package dev.embeddedbroker.internal.fetch;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.protocol.Caller;
import org.apache.kafka.common.message.FetchRequestData;

/**
 * Who fetches, from which node, and within which limits.
 *
 * @param replicaId a follower's node id, or a negative number for anyone else
 */
record Fetcher(
    int nodeId, short version, int replicaId, boolean committedOnly, int minBytes, int maxBytes) {
  private static final int FUTURE_LOCAL_REPLICA = -3;

  static Fetcher of(FetchRequestData request, Caller caller, Settings broker) {
    int replicaId = Fetches.replicaId(request, caller);
    int maxBytes =
        Math.min(
            request.maxBytes(),
            Math.min(broker.getInt("fetch.max.bytes"), caller.peer().fetchAllowance()));

    return new Fetcher(
        caller.nodeId(),
        caller.version(),
        replicaId,
        isConsumer(replicaId) && request.isolationLevel() == 1,
        Math.min(request.minBytes(), maxBytes),
        maxBytes);
  }

  long visibleEnd(PartitionLog log) {
    if (!isConsumer(replicaId)) {
      return log.endOffset();
    }
    return committedOnly ? log.lastStableOffset() : log.highWatermark();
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

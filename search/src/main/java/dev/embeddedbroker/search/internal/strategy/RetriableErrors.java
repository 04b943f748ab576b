package dev.embeddedbroker.search.internal.strategy;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.hooks.Trait;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.List;
import java.util.stream.Stream;

/**
 * The errors that Kafka gives at each step while its leaders and coordinators change, and that a
 * client at its defaults gets over. They are those of Kafka 4.4's Partition, ReplicaManager,
 * KRaftMetadataCache, GroupCoordinatorService, TransactionStateManager and SharePartition.
 *
 * <p>An error that reports a state, such as REBALANCE_IN_PROGRESS or UNSTABLE_OFFSET_COMMIT, is
 * left to the faults that bring that state about.
 */
final class RetriableErrors {
  private static final List<ErrorCode> COORDINATOR_MOVES =
      List.of(ErrorCode.NOT_COORDINATOR, ErrorCode.COORDINATOR_NOT_AVAILABLE);
  private static final List<ErrorCode> COORDINATOR =
      with(COORDINATOR_MOVES, ErrorCode.COORDINATOR_LOAD_IN_PROGRESS);
  private static final List<ErrorCode> TRANSACTION =
      with(COORDINATOR, ErrorCode.CONCURRENT_TRANSACTIONS);
  private static final List<ErrorCode> LEADER =
      List.of(ErrorCode.NOT_LEADER_OR_FOLLOWER, ErrorCode.KAFKA_STORAGE_ERROR);
  private static final List<ErrorCode> LEADER_WITH_EPOCH =
      with(LEADER, ErrorCode.FENCED_LEADER_EPOCH, ErrorCode.UNKNOWN_LEADER_EPOCH);

  private RetriableErrors() {}

  static List<ErrorCode> at(TracedStep step, boolean after) {
    if (step.has(Trait.SHARED) && step.kind() != StepKind.REQUEST) {
      return after ? List.of() : List.of(ErrorCode.NOT_LEADER_OR_FOLLOWER);
    }
    return after ? after(step) : before(step);
  }

  // The write is in the leader's log, and its replicas are slow to follow or elect another leader.
  private static List<ErrorCode> after(TracedStep step) {
    return switch (step.kind()) {
      case WRITE ->
          step.has(Trait.ACKS_ALL)
              ? List.of(
                  ErrorCode.REQUEST_TIMED_OUT,
                  ErrorCode.NOT_ENOUGH_REPLICAS_AFTER_APPEND,
                  ErrorCode.NOT_LEADER_OR_FOLLOWER)
              : List.of();
      case COMMIT, END_TRANSACTION -> COORDINATOR_MOVES;
      case REQUEST -> writesTransactionLog(step) ? COORDINATOR_MOVES : List.of();
      default -> List.of();
    };
  }

  private static List<ErrorCode> before(TracedStep step) {
    return switch (step.kind()) {
      case WRITE -> step.has(Trait.ACKS_ALL) ? with(LEADER, ErrorCode.NOT_ENOUGH_REPLICAS) : LEADER;
      case COMMIT -> COORDINATOR;
      case END_TRANSACTION -> TRANSACTION;
      // A client does not retry a SyncGroup that meets a load, which only a second move could
      // cause.
      case JOIN -> step.has(Trait.SYNC_GROUP) ? COORDINATOR_MOVES : COORDINATOR;
      case REQUEST -> ofRequest(step);
      default -> List.of();
    };
  }

  private static List<ErrorCode> ofRequest(TracedStep step) {
    if (writesTransactionLog(step)) {
      return TRANSACTION;
    }
    List<ErrorCode> leader = step.has(Trait.LEADER_EPOCH) ? LEADER_WITH_EPOCH : LEADER;
    return switch (step.name()) {
      // The broker is waiting for its next block of ids.
      case "InitProducerId" -> List.of(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS);
      case "FindCoordinator" -> List.of(ErrorCode.COORDINATOR_NOT_AVAILABLE);
      case "Metadata" -> List.of(ErrorCode.LEADER_NOT_AVAILABLE);
      case "Fetch" -> leader;
      case "ShareFetch" -> List.of(ErrorCode.NOT_LEADER_OR_FOLLOWER);
      case "ListOffsets" ->
          step.has(Trait.END_OFFSET) ? with(leader, ErrorCode.OFFSET_NOT_AVAILABLE) : leader;
      case "OffsetForLeaderEpoch" -> LEADER_WITH_EPOCH;
      // A coordinator that is loading answers it with no error.
      case "Heartbeat" -> COORDINATOR_MOVES;
      // Clients before 3.9 take COORDINATOR_NOT_AVAILABLE as fatal here, so Kafka avoids it.
      case "OffsetFetch" ->
          List.of(ErrorCode.NOT_COORDINATOR, ErrorCode.COORDINATOR_LOAD_IN_PROGRESS);
      case "OffsetCommit",
          "TxnOffsetCommit",
          "JoinGroup",
          "LeaveGroup",
          "ConsumerGroupHeartbeat",
          "ShareGroupHeartbeat",
          "StreamsGroupHeartbeat" ->
          COORDINATOR;
      default -> List.of();
    };
  }

  private static boolean writesTransactionLog(TracedStep request) {
    return switch (request.name()) {
      case "InitProducerId" -> request.has(Trait.TRANSACTIONAL);
      case "AddPartitionsToTxn", "AddOffsetsToTxn", "EndTxn" -> true;
      default -> false;
    };
  }

  private static List<ErrorCode> with(List<ErrorCode> errors, ErrorCode... more) {
    return Stream.concat(errors.stream(), Stream.of(more)).toList();
  }
}

package dev.embeddedbroker.search.internal.strategy;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.hooks.Trait;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.List;
import java.util.stream.Stream;

/** The errors that Kafka gives at each step while its leaders and coordinators change. */
final class RetriableErrors {
  private static final List<ErrorCode> COORDINATOR_MOVES =
      List.of(ErrorCode.NOT_COORDINATOR, ErrorCode.COORDINATOR_NOT_AVAILABLE);
  private static final List<ErrorCode> COORDINATOR =
      with(COORDINATOR_MOVES, ErrorCode.COORDINATOR_LOAD_IN_PROGRESS);
  private static final List<ErrorCode> TRANSACTION =
      with(COORDINATOR, ErrorCode.CONCURRENT_TRANSACTIONS);
  private static final List<ErrorCode> LEADER =
      List.of(ErrorCode.NOT_LEADER_OR_FOLLOWER, ErrorCode.KAFKA_STORAGE_ERROR);

  private RetriableErrors() {}

  static List<ErrorCode> at(TracedStep step, boolean after) {
    if (step.has(Trait.SHARED) && step.kind() != StepKind.REQUEST) {
      return after ? List.of() : List.of(ErrorCode.NOT_LEADER_OR_FOLLOWER);
    }
    return after ? after(step) : before(step);
  }

  // The write is in the leader's log, and its replicas are slow to follow.
  private static List<ErrorCode> after(TracedStep step) {
    return switch (step.kind()) {
      case WRITE ->
          step.has(Trait.ACKS_ALL)
              ? List.of(ErrorCode.REQUEST_TIMED_OUT, ErrorCode.NOT_ENOUGH_REPLICAS_AFTER_APPEND)
              : List.of();
      case COMMIT, END_TRANSACTION -> COORDINATOR_MOVES;
      default -> List.of();
    };
  }

  private static List<ErrorCode> before(TracedStep step) {
    return switch (step.kind()) {
      case WRITE -> step.has(Trait.ACKS_ALL) ? with(LEADER, ErrorCode.NOT_ENOUGH_REPLICAS) : LEADER;
      case COMMIT -> COORDINATOR;
      case END_TRANSACTION -> TRANSACTION;
      case JOIN -> COORDINATOR_MOVES;
      case REQUEST -> ofRequest(step);
      default -> List.of();
    };
  }

  private static List<ErrorCode> ofRequest(TracedStep step) {
    return switch (step.name()) {
      case "InitProducerId" ->
          step.has(Trait.TRANSACTIONAL)
              ? TRANSACTION
              : List.of(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS);
      case "AddPartitionsToTxn", "AddOffsetsToTxn", "EndTxn" -> TRANSACTION;
      case "FindCoordinator" -> List.of(ErrorCode.COORDINATOR_NOT_AVAILABLE);
      case "Metadata" -> List.of(ErrorCode.LEADER_NOT_AVAILABLE);
      case "Fetch" -> with(LEADER, ErrorCode.UNKNOWN_LEADER_EPOCH);
      case "ShareFetch" -> List.of(ErrorCode.NOT_LEADER_OR_FOLLOWER);
      case "ListOffsets" -> with(LEADER, ErrorCode.OFFSET_NOT_AVAILABLE);
      case "Heartbeat" -> COORDINATOR_MOVES;
      case "OffsetFetch",
          "JoinGroup",
          "LeaveGroup",
          "ConsumerGroupHeartbeat",
          "ShareGroupHeartbeat",
          "StreamsGroupHeartbeat" ->
          COORDINATOR;
      default -> List.of();
    };
  }

  private static List<ErrorCode> with(List<ErrorCode> errors, ErrorCode another) {
    return Stream.concat(errors.stream(), Stream.of(another)).toList();
  }
}

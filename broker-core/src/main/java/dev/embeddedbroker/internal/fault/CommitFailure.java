package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;

/**
 * Fails a commit of offsets, or a share group's acknowledgements in whichever request they come.
 */
final class CommitFailure extends Effect {
  private static final ErrorCode ERROR = ErrorCode.UNKNOWN_SERVER_ERROR;

  CommitFailure() {
    super("fail with " + ERROR);
  }

  @Override
  void strike(Passage passage, Rule rule) {
    ShareCommit commit = ShareCommit.of(passage);
    if (commit != null) {
      passage.hitBy(rule);
      ShareCommit.fail(passage, commit.partitions(), ERROR);
    } else if (passage.call().api() == Api.OFFSET_COMMIT) {
      new Failure(ERROR).strike(passage, rule);
    } else if (passage.call().api() == Api.TXN_OFFSET_COMMIT) {
      // A producer can abort and go on after this one, but must be closed after an unknown error.
      new Failure(ErrorCode.ILLEGAL_GENERATION).strike(passage, rule);
    }
  }
}

package dev.embeddedbroker.internal.txn;

import dev.embeddedbroker.internal.log.TransactionEnd;

/** The states of a transactional id. Markers are written at once, so clients see no Prepare. */
public enum TransactionState {
  EMPTY("Empty"),
  ONGOING("Ongoing"),
  PREPARE_EPOCH_FENCE("PrepareEpochFence"),
  PREPARE_COMMIT("PrepareCommit"),
  PREPARE_ABORT("PrepareAbort"),
  COMPLETE_COMMIT("CompleteCommit"),
  COMPLETE_ABORT("CompleteAbort"),
  DEAD("Dead");

  private final String wireName;

  TransactionState(String wireName) {
    this.wireName = wireName;
  }

  public String wireName() {
    return wireName;
  }

  static TransactionState preparing(TransactionEnd end) {
    return end == TransactionEnd.COMMIT ? PREPARE_COMMIT : PREPARE_ABORT;
  }

  static TransactionState completed(TransactionEnd end) {
    return end == TransactionEnd.COMMIT ? COMPLETE_COMMIT : COMPLETE_ABORT;
  }

  boolean mayFollow(TransactionState previous) {
    return switch (this) {
      case EMPTY, DEAD -> previous.isIdle();
      case ONGOING -> previous == ONGOING || previous.isIdle();
      case PREPARE_COMMIT, PREPARE_EPOCH_FENCE -> previous == ONGOING;
      case PREPARE_ABORT ->
          previous == ONGOING || previous == PREPARE_EPOCH_FENCE || previous.isIdle();
      case COMPLETE_COMMIT -> previous == PREPARE_COMMIT;
      case COMPLETE_ABORT -> previous == PREPARE_ABORT;
    };
  }

  private boolean isIdle() {
    return this == EMPTY || this == COMPLETE_COMMIT || this == COMPLETE_ABORT;
  }
}

package dev.embeddedbroker.internal.api.txn;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;

/**
 * PRODUCER_FENCED came late to each API (KIP-588). Earlier versions get the error that they know.
 */
final class Fencing {
  private Fencing() {}

  static short code(Refusal refusal, Caller caller, int firstVersionWithFenced) {
    return refusal.error() == ErrorCode.PRODUCER_FENCED && caller.version() < firstVersionWithFenced
        ? ErrorCode.INVALID_PRODUCER_EPOCH.code()
        : refusal.code();
  }
}

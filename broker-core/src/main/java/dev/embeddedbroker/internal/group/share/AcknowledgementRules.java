package dev.embeddedbroker.internal.group.share;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.ArrayList;
import java.util.List;

/** Checks a member's acknowledgements for one partition, which stand or fall together. */
final class AcknowledgementRules {
  private static final String NOT_ACQUIRED =
      "The offset cannot be acknowledged. The offset is not acquired.";

  private AcknowledgementRules() {}

  /** Returns what is to be done. Offsets that the inFlight has left behind are passed over. */
  static List<Acknowledgement.Run> check(
      InFlight inFlight, String memberId, List<Acknowledgement> all, boolean mayRenew) {
    List<Acknowledgement.Run> runs = new ArrayList<>();
    long settledUpTo = -1;
    for (Acknowledgement each : all) {
      if (each.last() < inFlight.start()) {
        continue;
      }
      requireInFlight(inFlight, each);
      for (Acknowledgement.Run run : each.runs()) {
        List<Span> spans = inFlight.overlapping(run.first(), run.last());
        spans.forEach(span -> requireHeld(span, memberId));
        if (run.first() == settledUpTo && run.first() >= inFlight.start()) {
          throw invalidState(NOT_ACQUIRED);
        }
        if (run.type() != Acknowledgement.Type.RENEW) {
          settledUpTo = run.last();
        } else if (!mayRenew && !spans.isEmpty()) {
          throw invalidState("Renewing acquisition locks is not enabled for the group.");
        }
        runs.add(run);
      }
    }
    return runs;
  }

  private static void requireInFlight(InFlight inFlight, Acknowledgement acknowledgement) {
    Span last = inFlight.atOrBefore(acknowledgement.last());
    if (last == null) {
      throw invalidState(
          "Batch record not found. The request batch offsets are not found in the cache.");
    }
    if (last.last < acknowledgement.last()) {
      throw new Refusal(
          ErrorCode.INVALID_REQUEST,
          "Batch record not found. The "
              + (last.last < acknowledgement.first() ? "first" : "last")
              + " offset in request is past acquired records.");
    }
  }

  private static void requireHeld(Span span, String memberId) {
    if (span.lock == null) {
      throw invalidState(
          span.isWholeBatch()
              ? "The batch cannot be acknowledged. The batch is not in the acquired state."
              : NOT_ACQUIRED);
    }
    if (!span.isHeldBy(memberId)) {
      throw invalidState(
          "Member is not the owner of " + (span.isWholeBatch() ? "batch record" : "offset"));
    }
  }

  private static Refusal invalidState(String message) {
    return new Refusal(ErrorCode.INVALID_RECORD_STATE, message);
  }
}

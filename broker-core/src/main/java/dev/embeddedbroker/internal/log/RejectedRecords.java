package dev.embeddedbroker.internal.log;

import dev.embeddedbroker.ErrorCode;
import java.util.List;

/** A batch that is well formed, but holds records that its topic does not take (KIP-467). */
public final class RejectedRecords extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorCode error;
  private final transient List<Culprit> culprits;

  RejectedRecords(ErrorCode error, String message, List<Culprit> culprits) {
    super(message, null, false, false);
    this.error = error;
    this.culprits = culprits;
  }

  public ErrorCode error() {
    return error;
  }

  public List<Culprit> culprits() {
    return culprits;
  }

  /** One record, by its place in the batch, and what is wrong with it. */
  public record Culprit(int index, String reason) {}
}

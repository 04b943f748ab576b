package dev.embeddedbroker.search.internal.schedule;

import java.io.Serializable;

/**
 * One fault at one step.
 *
 * @param detail the name of an error, or a number of seconds; else empty
 * @param after whether the step has taken effect, and only its answer is still to be sent
 */
public record Strike(FaultType type, String detail, boolean after, Step step)
    implements Serializable {
  // That of a transaction in Kafka Streams.
  private static final int LEAST_DEFAULT_TIMEOUT_SECONDS = 10;

  public Strike at(Step other) {
    return new Strike(type, detail, after, other);
  }

  /** How long it lasts; 0 if it has no length. */
  public int seconds() {
    return type.hasLength() ? Integer.parseInt(detail) : 0;
  }

  /** The fault and the sort of step that it strikes, such as {@code crash after write}. */
  public String family() {
    return (isLong() ? "long " : "") + type.word() + when() + step.kind().word();
  }

  /** Its family, told apart where the application has other code for each error or each name. */
  public String kind() {
    if (type == FaultType.ERROR) {
      return fault()
          + when()
          + (step.kind() == StepKind.REQUEST ? step.series() : step.kind().word());
    }
    if (type == FaultType.UNAVAILABLE && step.kind() == StepKind.REQUEST) {
      return family() + ":" + step.name();
    }
    // Each sort of transaction is found just done, half done and undone.
    boolean byName =
        step.kind() == StepKind.SQL
            && (after
                ? type == FaultType.CRASH
                : type == FaultType.ZOMBIE || type == FaultType.FAIL);
    return family() + (byName ? ":" + step.name() : "");
  }

  /** Whether it may outlast a time-out that a client has by default. */
  public boolean isLong() {
    return seconds() >= LEAST_DEFAULT_TIMEOUT_SECONDS;
  }

  /** The fault with its detail, such as {@code outage:2s}. */
  public String fault() {
    return type.word() + (detail.isEmpty() ? "" : ":" + detail) + (type.hasLength() ? "s" : "");
  }

  /** A sentence in plain words. */
  public String describe() {
    if (step.kind() == StepKind.SEND) {
      return "During " + step.describe() + ", " + type.clause(detail);
    }
    if (step.kind() == StepKind.MARKED) {
      return "At " + step.describe() + ", " + type.clause(detail);
    }
    String done = step.kind() == StepKind.READ ? " was served" : " took effect";
    return (after
            ? "After " + step.describe() + done + ", and before its answer came, "
            : "Just before " + step.describe() + " took effect, ")
        + type.clause(detail);
  }

  @Override
  public String toString() {
    return fault() + when() + step;
  }

  private String when() {
    return after ? " after " : " before ";
  }
}

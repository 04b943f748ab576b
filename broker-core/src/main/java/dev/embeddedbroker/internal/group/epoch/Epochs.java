package dev.embeddedbroker.internal.group.epoch;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.function.BooleanSupplier;

/** What the epoch in a heartbeat means, and when it fences its sender. */
public final class Epochs {
  public static final int JOIN = 0;
  public static final int LEAVE = -1;

  /** A static member leaves, and its assignment is kept for its return. */
  public static final int LEAVE_FOR_NOW = -2;

  /** The epoch of a new group, and of its empty assignment. */
  public static final int FIRST = 1;

  private Epochs() {}

  /**
   * Refuses any epoch but the current one, that of a join, and that of a member that has missed
   * just our last response.
   *
   * @param memberKind the start of the message, such as "The consumer group member"
   * @param missedResponse whether the heartbeat is what such a member would send
   */
  public static void check(
      String memberKind, int received, int current, BooleanSupplier missedResponse) {
    if (received == JOIN
        || received == current
        || (received < current && missedResponse.getAsBoolean())) {
      return;
    }
    throw new Refusal(
        ErrorCode.FENCED_MEMBER_EPOCH,
        memberKind
            + " has a "
            + (received > current ? "greater" : "smaller")
            + " member epoch ("
            + received
            + ") than the one known by the group coordinator ("
            + current
            + "). The member must abandon all its partitions and rejoin.");
  }
}

package dev.embeddedbroker.internal.shared.wait;

import dev.embeddedbroker.internal.shared.time.Deadline;
import java.time.Duration;

/**
 * Decides, for one wait, when to stop waiting for members to look up where they start. A member
 * does that inside a poll, which never comes if it is the waiting thread that polls.
 */
public final class PositionWait {
  private static final Duration SILENCE = Duration.ofSeconds(1);

  private Deadline afterCallback = new Deadline(Duration.ZERO);

  /** Takes how long the members that have no position have been silent. */
  public boolean givesUpAfter(long silentMillis) {
    if (silentMillis >= SILENCE.toMillis() / 2 && ClientThreads.anyInAssignmentCallback()) {
      afterCallback = new Deadline(SILENCE);
    }
    return afterCallback.hasPassed() && silentMillis >= SILENCE.toMillis();
  }
}

package dev.embeddedbroker.internal.trial;

import java.util.ArrayDeque;
import java.util.function.BooleanSupplier;

/**
 * The course of one fault, from its strike until it has healed: actions, and waits between them.
 */
final class Script {
  private final ArrayDeque<Part> parts = new ArrayDeque<>();
  private long partBeganAt;

  private record Part(BooleanSupplier done, long longestMillis, Runnable action) {}

  Script(long now) {
    partBeganAt = now;
  }

  /** Every wait has an end, since a faulty application may never do what is waited for. */
  Script until(BooleanSupplier done, long longestMillis) {
    parts.add(new Part(done, longestMillis, () -> {}));
    return this;
  }

  Script pause(long millis) {
    return until(() -> false, millis);
  }

  Script then(Runnable action) {
    parts.add(new Part(() -> true, 0, action));
    return this;
  }

  /** Returns whether it has ended. */
  boolean advance(long now) {
    while (!parts.isEmpty()
        && (now - partBeganAt >= parts.element().longestMillis
            || parts.element().done.getAsBoolean())) {
      partBeganAt = now;
      parts.remove().action.run();
    }
    return parts.isEmpty();
  }

  void finishNow() {
    while (!parts.isEmpty()) {
      parts.remove().action.run();
    }
  }
}

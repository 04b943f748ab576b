package dev.embeddedbroker.internal.shared.wait;

import dev.embeddedbroker.internal.hooks.OutsideWork;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;

/** A condition that a user gave to {@code idleWhen}. It is known by the place of that call. */
final class IdleCondition implements OutsideWork {
  private final BooleanSupplier holds;
  private final String name;

  IdleCondition(BooleanSupplier holds) {
    this.holds = Objects.requireNonNull(holds, "The condition");
    this.name =
        "The condition given to idleWhen"
            + StackWalker.getInstance()
                .walk(
                    frames ->
                        frames
                            .dropWhile(frame -> frame.getClassName().contains(".internal."))
                            .findFirst())
                .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
                .orElse("");
  }

  @Override
  public List<String> unfinished(long sinceNanos) {
    try {
      return holds.getAsBoolean() ? List.of() : List.of(name + " does not hold.");
    } catch (RuntimeException e) {
      throw new IllegalStateException(name + " threw " + e, e);
    }
  }
}

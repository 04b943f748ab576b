package dev.embeddedbroker.kit.internal.remote;

import java.util.function.Function;

/**
 * Ends a test that its target cannot run: as skipped, or in strict mode as failed.
 *
 * @param skipped makes, from a reason, what the test framework takes for a skip
 */
public record Skips(String target, boolean strict, Function<String, RuntimeException> skipped) {
  /** For {@code throw skips.embeddedOnly("Broker.faults()")}. */
  public RuntimeException embeddedOnly(String control) {
    return skip(control + " needs the embedded broker, but the target is " + target);
  }

  public RuntimeException cannotGive(String need, String reason) {
    return skip(
        "The test needs " + need + ", which the target " + target + " cannot give: " + reason);
  }

  private RuntimeException skip(String reason) {
    return strict
        ? new UnsupportedOperationException(
            reason + ". This fails because embeddedbroker.strict is true.")
        : skipped.apply(reason);
  }
}

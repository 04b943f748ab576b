package dev.embeddedbroker.kit.internal.remote;

import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Ends a test that its target cannot run: as skipped, or in strict mode as failed.
 *
 * @param skipped makes, from a reason, what the test framework takes for a skip
 */
public record Skips(String target, boolean strict, Function<String, RuntimeException> skipped) {
  public static final String PLATFORM = "org.opentest4j.TestAbortedException";
  public static final String JUNIT_4 = "org.junit.AssumptionViolatedException";
  public static final String TESTNG = "org.testng.SkipException";
  public static final String SCALATEST = "org.scalatest.exceptions.TestCanceledException";

  public static boolean isSkip(Throwable thrown) {
    Set<String> skips =
        Set.of(PLATFORM, "org.junit.internal.AssumptionViolatedException", TESTNG, SCALATEST);
    return Stream.<Class<?>>iterate(thrown.getClass(), Objects::nonNull, Class::getSuperclass)
        .anyMatch(type -> skips.contains(type.getName()));
  }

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

package dev.embeddedbroker.kit.internal.remote;

import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ends a test that its target cannot run: as skipped, or in strict mode as failed. */
public final class Skips {
  public static final String PLATFORM = "org.opentest4j.TestAbortedException";
  public static final String JUNIT_4 = "org.junit.AssumptionViolatedException";
  public static final String TESTNG = "org.testng.SkipException";
  public static final String SCALATEST = "org.scalatest.exceptions.TestCanceledException";

  private final String target;
  private final boolean strict;
  private final Function<String, RuntimeException> skipped;
  private final AtomicReference<@Nullable String> firstReason = new AtomicReference<>();
  private volatile boolean anyRan;

  /** Takes what makes, from a reason, the test framework's exception for a skip. */
  public Skips(String target, boolean strict, Function<String, RuntimeException> skipped) {
    this.target = target;
    this.strict = strict;
    this.skipped = skipped;
  }

  public String target() {
    return target;
  }

  /** A test has ended on this target, and was not skipped. */
  public void noteRun() {
    anyRan = true;
  }

  /** Call it when the run of tests ends. A build would otherwise pass in silence. */
  public void warnIfNoneRan() {
    String reason = firstReason.getAndSet(null);
    if (reason != null && !anyRan) {
      System.err.println(
          "Embedded Broker: every test that uses a broker was skipped, so nothing was tested on "
              + target
              + ". The first reason was: "
              + reason
              + ". Set embeddedbroker.strict=true to fail such tests.");
    }
  }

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
    if (strict) {
      return new UnsupportedOperationException(
          reason + ". This fails because embeddedbroker.strict is true.");
    }
    firstReason.compareAndSet(null, reason);
    return skipped.apply(reason);
  }
}

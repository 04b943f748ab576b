package dev.embeddedbroker.search.internal.verdict;

import dev.embeddedbroker.search.internal.trace.Failure;
import org.jspecify.annotations.Nullable;

/**
 * How a search ended.
 *
 * @param text the finding, the reason of any other failure, or the summary of a pass
 * @param failure what a run threw, if that is part of the verdict
 */
public record Verdict(
    Kind kind,
    String text,
    @Nullable Failure failure,
    @Nullable Finding finding,
    Coverage coverage) {

  /** Each reason for which a search ends. */
  public enum Kind {
    FOUND,
    /** The test passed with no fault, and then failed with none. */
    FLAKY,
    /** The test failed after a fault, too seldom to tell whether the fault is the cause. */
    UNEXPLAINED,
    COULD_NOT_SEARCH,
    /** The first run failed, or a run was skipped. Its own throwable says all. */
    ORDINARY_FAILURE,
    BUDGET_SPENT,
    EXHAUSTED,
    REPLAY_PASSED
  }

  public Verdict withText(String other) {
    return new Verdict(kind, other, failure, finding, coverage);
  }

  public boolean passed() {
    return kind == Kind.BUDGET_SPENT || kind == Kind.EXHAUSTED || kind == Kind.REPLAY_PASSED;
  }

  /** What the test is to throw, unless it has passed. */
  public Throwable toThrowable() {
    Throwable thrown = failure == null ? null : failure.thrown();
    return kind == Kind.ORDINARY_FAILURE && thrown != null
        ? thrown
        : new AssertionError(text, thrown);
  }
}

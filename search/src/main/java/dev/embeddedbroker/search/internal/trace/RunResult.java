package dev.embeddedbroker.search.internal.trace;

import dev.embeddedbroker.search.internal.schedule.Schedule;
import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What came of a run.
 *
 * @param failure null if the test passed
 * @param remark why a run is {@link Ending#IMPOSSIBLE} or {@link Ending#CUT_OFF}; else where it
 *     left the order that it was to hold, or empty
 * @param realMillis what it cost
 */
public record RunResult(
    RunRequest request,
    Ending ending,
    @Nullable Failure failure,
    Trace trace,
    String remark,
    long realMillis)
    implements Serializable {

  // A shorter run may be all work, and have no idle time.
  private static final long TELLING_MILLIS = 10_000;

  /** How a run can end. */
  public enum Ending {
    PASSED,
    FAILED,
    /** It hung, passed the cap on simulated time, or took its JVM with it. It has no trace. */
    NEVER_ENDED,
    /** The test's own wait ran out while the application was still recovering. */
    GAVE_UP_EARLY,
    /** The test failed, and the application did more work long after it had seemed at rest. */
    LOOKED_TOO_SOON,
    /** The last fault cannot be dealt out to this test, so the run shows nothing. */
    IMPOSSIBLE,
    /** The test failed as the fault cut its call off. At another step the fault may show more. */
    CUT_OFF,
    /** The test was skipped or is declared wrongly, which further runs would only repeat. */
    ABORTED
  }

  /** For a run that made no progress in real time, or whose JVM died. */
  public static RunResult hung(RunRequest request, String message, long realMillis) {
    return neverEnded(request, Failure.of("the run hung", message), realMillis);
  }

  /** For a run that passed the cap on simulated time. */
  public static RunResult outOfTime(RunRequest request, String message, long realMillis) {
    return neverEnded(request, Failure.of("the run had no end", message), realMillis);
  }

  /** Ends the search with this throwable, as it is. */
  public static RunResult aborted(RunRequest request, Throwable why) {
    return new RunResult(request, Ending.ABORTED, Failure.of(why), Trace.EMPTY, "", 0);
  }

  private static RunResult neverEnded(RunRequest request, Failure failure, long realMillis) {
    return new RunResult(request, Ending.NEVER_ENDED, failure, Trace.EMPTY, "", realMillis);
  }

  public boolean failed() {
    return ending == Ending.FAILED || ending == Ending.NEVER_ENDED;
  }

  public Failure requireFailure() {
    return Objects.requireNonNull(failure);
  }

  /** The faults that struck. Of a run that never ended, any may have. */
  public Schedule struck() {
    return ending == Ending.NEVER_ENDED
        ? request.schedule()
        : request.schedule().first(trace.faults().size());
  }

  /** Whether its idle time was skipped, which a thread that never blocks prevents. */
  public boolean skippedTime() {
    boolean atRealSpeed = trace.millis() > TELLING_MILLIS && realMillis > 0.9 * trace.millis();
    return trace.surroundings().skipsTime() && !atRealSpeed;
  }

  public boolean allStruck() {
    return struck().size() == request.schedule().size();
  }
}

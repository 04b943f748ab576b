package dev.embeddedbroker.search.internal.verdict;

import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.trace.RunResult;

/** One schedule that a search tried, and what came of it. */
public record Attempt(Schedule schedule, Result result) {
  /** What came of a try. */
  public enum Result {
    PASSED,
    FAILED,
    /** A step that it names did not come in that run. */
    NEVER_STRUCK,
    /** It struck, and the run could not be judged. */
    NOT_JUDGED
  }

  static Attempt of(RunResult run) {
    Result result =
        switch (run.ending()) {
          case PASSED -> run.allStruck() ? Result.PASSED : Result.NEVER_STRUCK;
          case FAILED, NEVER_ENDED -> Result.FAILED;
          default -> Result.NOT_JUDGED;
        };
    return new Attempt(run.request().schedule(), result);
  }

  boolean counts() {
    return result == Result.PASSED || result == Result.FAILED;
  }
}

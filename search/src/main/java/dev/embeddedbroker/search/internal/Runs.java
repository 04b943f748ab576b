package dev.embeddedbroker.search.internal;

import dev.embeddedbroker.search.internal.trace.RunRequest;
import dev.embeddedbroker.search.internal.trace.RunResult;
import java.util.Optional;

/** A search as those see it who make its runs, in its own JVM or in another. */
public interface Runs {
  /**
   * Returns the next run to make, or nothing once the search is over. It waits while the choice
   * depends on a run that another worker is making, so report your own run first.
   */
  Optional<RunRequest> next();

  /** Each run must be reported once, even if it hung. */
  void finished(RunResult result);
}

package dev.embeddedbroker.internal.schedule;

import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A broker on which a fault search can run a test. Only the embedded one is. */
public interface TrialHost {
  /** Returns what ends the run. It takes the test's failure, if it had one. */
  Function<Optional<Throwable>, TrialResult> beginTrial(TrialPlan plan);

  /** The ids of the test's own clients, which no fault of a search strikes. The kit fills it. */
  Set<String> testClientIds();
}

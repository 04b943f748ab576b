package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.trace.Patience;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.HashMap;
import java.util.Map;

/**
 * Stays with an application that seems to be at rest, to see whether it had work left. That also
 * lets the leases of crashed instances run out before the next run.
 */
final class Aftermath {
  private final RunState run;
  private boolean watched;
  private boolean sawLateWork;

  Aftermath(RunState run) {
    this.run = run;
  }

  /** Only the first call watches. */
  synchronized void watch() {
    if (watched || !run.mayWaitUnseen()) {
      return;
    }
    watched = true;
    long began = run.scripts.call(run.recorder::now);
    run.skip(2 * Patience.MOST_SECONDS);
    sawLateWork = run.scripts.call(() -> hasWorkThatEnded(began));
  }

  synchronized boolean sawLateWork() {
    return sawLateWork;
  }

  /** What is still coming in the second half is periodic. */
  private boolean hasWorkThatEnded(long began) {
    long half = (began + run.recorder.now()) / 2;
    Map<Step, Long> lastOfSeries = new HashMap<>();
    for (Recorder.Entry entry : run.recorder.steps) {
      TracedStep step = entry.begun;
      if (step.kind().isWork() && step.atMillis() > began) {
        lastOfSeries.put(new Step(step.kind(), step.name(), 0), step.atMillis());
      }
    }
    return lastOfSeries.values().stream().anyMatch(last -> last < half);
  }
}

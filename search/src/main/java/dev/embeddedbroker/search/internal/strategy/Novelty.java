package dev.embeddedbroker.search.internal.strategy;

import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.trace.Trace;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Tells how much of a trace no run before it has shown. */
final class Novelty {
  private final Set<String> seen = new HashSet<>();

  /** Counts the pairs of neighbouring steps that are new, or that come far more often than ever. */
  int of(Trace trace) {
    Map<String, Integer> pairs = new HashMap<>();
    String previous = "";
    int instance = 0;
    for (TracedStep step : trace.steps()) {
      // Background requests come in any order, which is no news unless they fail.
      if (step.kind() != StepKind.REQUEST || !step.outcome().isEmpty()) {
        String now =
            step.kind() + (step.kind() == StepKind.REQUEST ? step.name() : "") + step.outcome();
        pairs.merge(previous + (step.instance() == instance ? ">" : ">>") + now, 1, Integer::sum);
        previous = now;
        instance = step.instance();
      }
    }
    int before = seen.size();
    pairs.forEach((pair, count) -> seen.add(pair + Integer.highestOneBit(count)));
    return seen.size() - before;
  }
}

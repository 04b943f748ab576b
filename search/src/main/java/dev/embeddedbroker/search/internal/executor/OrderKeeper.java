package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Holds a step that comes sooner than it did in a recorded run, until those before it have come.
 * Use it only on the broker's thread.
 */
final class OrderKeeper {
  // Short enough that no client takes the hold for a fault.
  private static final long LONGEST_HOLD_MILLIS = 500;

  private final List<Step> order;
  private final Timers timers;
  private final Map<Step, Integer> counts = new LinkedHashMap<>();
  private final List<Held> held = new ArrayList<>();
  private int reached;
  private String divergence = "";

  private record Held(StepKind kind, String name, Runnable goOn) {}

  /** The broker's. */
  interface Timers {
    void schedule(Object key, long delayMillis, Runnable action);
  }

  OrderKeeper(List<Step> order, Timers timers) {
    this.order = order;
    this.timers = timers;
    order.forEach(step -> counts.put(step.at(0), 0));
  }

  /** Where the run left the recorded order; empty if it has not. */
  String divergence() {
    return divergence.isEmpty() && reached < order.size() ? diverged("the run ended") : divergence;
  }

  void admit(StepKind kind, String name, Runnable goOn) {
    if (isDue(kind, name)) {
      goOn.run();
    } else {
      held.add(new Held(kind, name, goOn));
      if (held.size() == 1) {
        timers.schedule(this, LONGEST_HOLD_MILLIS, this::giveUp);
      }
    }
  }

  void count(StepKind kind, String name, int count) {
    counts.replaceAll((series, sum) -> series.counts(kind, name) ? sum + count : sum);
    while (reached < order.size() && countOf(order.get(reached)) >= order.get(reached).ordinal()) {
      reached++;
    }
    if (!held.isEmpty()) {
      // Later, so that the step which has just come goes first.
      timers.schedule(held.get(0), 0, this::releaseDue);
    }
  }

  void giveUp() {
    if (!held.isEmpty()) {
      Held first = held.get(0);
      divergence = diverged(new Step(first.kind, first.name, 0).series() + " came first");
      reached = order.size();
      releaseDue();
    }
  }

  private void releaseDue() {
    for (Held each : List.copyOf(held)) {
      if (isDue(each.kind, each.name) && held.remove(each)) {
        each.goOn.run();
      }
    }
  }

  // Batches differ, so a step may also be the rest of one that has begun, or a new one.
  private boolean isDue(StepKind kind, String name) {
    for (int index = reached; index < order.size(); index++) {
      Step step = order.get(index);
      if (step.counts(kind, name)) {
        return index == reached || step.ordinal() != countOf(step) + 1;
      }
    }
    return true;
  }

  private int countOf(Step step) {
    return counts.getOrDefault(step.at(0), 0);
  }

  private String diverged(String instead) {
    return "A replay diverged from the recorded order at its step %d of %d: %s was next, but %s."
        .formatted(
            reached + 1, order.size(), order.get(Math.min(reached, order.size() - 1)), instead);
  }
}

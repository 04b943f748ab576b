package dev.embeddedbroker.search.internal.trace;

import dev.embeddedbroker.search.internal.schedule.Step;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * All that a run did.
 *
 * @param steps in the order in which they began. A read begins when it is served. Of other
 *     requests, only the first few of each API after each fault are kept.
 * @param inputs the records of the topics that the application read and did not write. Only a
 *     detailed run has them.
 * @param outputs the records of the topics that it wrote. Only a detailed run has them.
 * @param millis how long it lasted on the run's clock
 */
public record Trace(
    List<TracedStep> steps,
    List<TracedFault> faults,
    List<InstanceEvent> instances,
    List<Skip> skips,
    List<Output> inputs,
    List<Output> outputs,
    Surroundings surroundings,
    long millis)
    implements Serializable {
  /** That of a run which never reported. */
  public static final Trace EMPTY =
      new Trace(
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          Surroundings.UNKNOWN,
          0);

  public boolean hasInstances() {
    return steps.stream().anyMatch(step -> step.instance() > 0);
  }

  public boolean hasAnExit() {
    return instances.stream().anyMatch(event -> event.kind() == InstanceEvent.Kind.EXITED);
  }

  /** The steps that a further fault could strike. */
  public List<TracedStep> sinceLastFault() {
    return steps.stream().filter(step -> step.comesAfter(faults.size())).toList();
  }

  /** The first record of each step, counted from the start of the run, without other requests. */
  public List<Step> order() {
    Map<Step, Integer> counts = new HashMap<>();
    List<Step> order = new ArrayList<>();
    for (TracedStep each : steps) {
      if (!each.kind().isBackground()) {
        Step series = new Step(each.kind(), each.name(), 0);
        order.add(series.at(counts.merge(series, each.count(), Integer::sum) - each.count() + 1));
      }
    }
    return order;
  }
}

package dev.embeddedbroker.search.internal.verdict;

import dev.embeddedbroker.internal.hooks.Trait;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.Strike;
import dev.embeddedbroker.search.internal.trace.RunResult;
import dev.embeddedbroker.search.internal.trace.Trace;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The account that a search gives of itself when it has found nothing. */
final class Summary {
  private static final int SHOWN_KINDS = 12;
  private static final int SHOWN_EXITS = 5;

  private Summary() {}

  /** What was not tried comes first, since a pass says nothing about it. */
  static String of(
      Coverage coverage, RunResult run, Collection<String> remarks, long millis, long seed) {
    Trace clean = run.trace();
    List<String> lines = new ArrayList<>();
    List<String> never = coverage.kindsNeverTried();
    if (!never.isEmpty()) {
      lines.add(
          "Never tried: "
              + Words.count(never.size(), "kind")
              + " of fault ("
              + Words.some(never, SHOWN_KINDS)
              + ").");
    }
    lines.addAll(remarks);
    List<Strike> singles = coverage.singles();
    long sequences = coverage.attempts().stream().filter(Attempt::counts).count() - singles.size();
    lines.add(
        "No failure in %s, with %d of %s (%s) and %s. The seed was %d."
            .formatted(
                Words.duration(millis),
                singles.size(),
                Words.count(coverage.possible().size(), "single fault"),
                byType(singles),
                Words.count(sequences, "sequence"),
                seed));
    int missed = coverage.with(Attempt.Result.NEVER_STRUCK).size();
    if (missed > 0) {
      lines.add("In " + Words.count(missed, "further run") + ", a fault's step never came.");
    }
    if (!clean.hasInstances()) {
      lines.add(
          "No crash was tried. For crashes and zombies, start the application with broker.application(...).");
    }
    if (clean.steps().stream().noneMatch(step -> step.has(Trait.REPLICATED))) {
      lines.add("To try moved and crashed leaders too, declare nodes = 3.");
    }
    if (!run.skippedTime()) {
      lines.add("Time was not skipped, so faults that outlast a client's time-outs were left out.");
    }
    return String.join("\n", lines);
  }

  /** A restart hides an exit from the test, and the exit may be the bug. */
  static String ofExits(List<Schedule> schedules) {
    return "In %s the application exited, and passed because it was started again: after %s."
        .formatted(
            Words.count(schedules.size(), "run"),
            Words.some(schedules.stream().map(each -> "\"" + each + "\"").toList(), SHOWN_EXITS));
  }

  private static String byType(List<Strike> strikes) {
    return strikes.stream()
        .collect(Collectors.groupingBy(Strike::type, TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .map(entry -> entry.getKey().word() + " " + entry.getValue())
        .collect(Collectors.joining(", "));
  }
}

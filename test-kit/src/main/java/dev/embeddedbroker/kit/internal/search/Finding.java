package dev.embeddedbroker.kit.internal.search;

import dev.embeddedbroker.internal.schedule.Schedule;
import dev.embeddedbroker.internal.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Puts a failure that a search has confirmed into plain words. */
final class Finding {
  private static final int MOST_LINES_OF_FAILURE = 12;

  private Finding() {}

  static AssertionError of(
      SearchRun.Outcome failed,
      Outputs clean,
      int failures,
      int replays,
      Function<Schedule, String> replayLine) {
    Throwable failure = failed.failure().orElseThrow();
    List<String> lines = new ArrayList<>();
    lines.add("The test fails after a fault that a real cluster can deal out.");
    lines.add("What struck:");
    failed.schedule().strikes().forEach(strike -> lines.add("  " + strike.describe()));
    List<String> differences = failed.outputs().differencesFrom(clean);
    if (!differences.isEmpty()) {
      lines.add("Compared with a run with no fault:");
      differences.forEach(line -> lines.add("  " + line));
    }
    lines.add("How the test failed:");
    String text =
        failure instanceof AssertionError && failure.getMessage() != null
            ? failure.getMessage()
            : failure.toString();
    Words.capped(
            Words.message(text).lines().filter(line -> !line.isBlank()).toList(),
            MOST_LINES_OF_FAILURE)
        .forEach(line -> lines.add("  " + line));
    lines.add(
        "It failed again in "
            + failures
            + " of "
            + Words.count(replays, "replay")
            + ". To replay it:");
    lines.add("  " + replayLine.apply(failed.schedule()));
    if (!failed.timeline().isEmpty()) {
      lines.add(failed.timeline());
    }
    return new AssertionError(String.join("\n", lines), failure);
  }

  static AssertionError alsoWithNoFault(Schedule suspect, Throwable failure) {
    return new AssertionError(
        "The test passed at first, and now fails with no fault. Either it keeps state from one run to the next or is"
            + " flaky, or an application that outlives the test has not recovered from \""
            + suspect
            + "\".\n"
            + failure,
        failure);
  }
}

package dev.embeddedbroker.search.internal.verdict;

import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.trace.RunResult;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs a schedule that the user has kept, often enough to be a regression test. */
final class Replay {
  private static final int LEAST_RUNS = 5;

  private final Settings settings;
  private final List<Step> order;
  private int made;
  private int judged;
  private String diverged = "";
  private @Nullable RunResult last;

  Replay(Settings settings, Memory memory) {
    this.settings = settings;
    this.order = memory.failing().equals(settings.replay()) ? memory.order() : List.of();
  }

  Optional<Task> next(long elapsedMillis) {
    boolean timeIsUp =
        elapsedMillis >= settings.millis()
            && (settings.seconds().isPresent()
                ? made > 0
                : settings.runs().isEmpty() && made >= LEAST_RUNS);
    boolean hopeless = made >= LEAST_RUNS && judged == 0;
    return timeIsUp || hopeless || made >= settings.runs().orElse(Rates.USUAL_REPLAYS)
        ? Optional.empty()
        : Optional.of(
            new Task("replay", settings.replay(), true, made % 2 == 0 ? order : List.of()));
  }

  void observe(RunResult result) {
    made++;
    last = result;
    if (result.ending() == RunResult.Ending.PASSED) {
      judged += result.allStruck() ? 1 : 0;
      diverged = result.remark().isEmpty() ? diverged : result.remark();
    }
  }

  int made() {
    return made;
  }

  /** Once no run has failed. */
  Verdict verdict() {
    String quoted = "\"" + settings.replay() + "\"";
    if (judged == 0) {
      return new Verdict(
          Verdict.Kind.COULD_NOT_SEARCH,
          quoted + whyNothing(Objects.requireNonNull(last)),
          null,
          null,
          Coverage.NONE);
    }
    return new Verdict(
        Verdict.Kind.REPLAY_PASSED,
        "No failure in "
            + Words.count(judged, "replay")
            + " of "
            + quoted
            + "."
            + (made > judged ? " " + (made - judged) + " more showed nothing." : "")
            + (diverged.isEmpty() ? "" : "\n" + diverged),
        null,
        null,
        Coverage.NONE);
  }

  private static String whyNothing(RunResult run) {
    if (run.ending() != RunResult.Ending.PASSED) {
      return " shows nothing. " + Verdicts.whyNotJudged(run);
    }
    return " never struck, so the replay shows nothing. The run diverged before "
        + run.request().schedule().strikes().get(run.struck().size()).step()
        + ", which never came. The steps were "
        + Words.some(run.trace().order(), 10)
        + ".";
  }
}

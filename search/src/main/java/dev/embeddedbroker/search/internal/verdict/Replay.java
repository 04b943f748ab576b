package dev.embeddedbroker.search.internal.verdict;

import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.schedule.Strike;
import dev.embeddedbroker.search.internal.trace.Patience;
import dev.embeddedbroker.search.internal.trace.RunResult;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs a schedule that the user has kept, often enough to be a regression test. */
final class Replay {
  private static final int LEAST_RUNS = 5;

  private final Settings settings;
  private final List<Step> order;
  private List<Schedule> schedules;
  private int made;
  private int judged;
  private String diverged = "";
  private @Nullable RunResult last;

  Replay(Settings settings, Memory memory) {
    this.settings = settings;
    this.schedules = List.of(settings.replay());
    this.order = memory.failing().equals(settings.replay()) ? memory.order() : List.of();
  }

  Optional<Task> next(long elapsedMillis) {
    boolean timeIsUp =
        elapsedMillis >= settings.millis()
            && (settings.seconds().isPresent()
                ? made > 0
                : settings.runs().isEmpty() && made >= LEAST_RUNS);
    boolean hopeless = made >= LEAST_RUNS && judged == 0;
    boolean enough = timeIsUp || hopeless || made >= settings.runs().orElse(Rates.USUAL_REPLAYS);
    Schedule schedule = schedules.get(made % schedules.size());
    return enough && (schedules.size() == 1 || made >= schedules.size())
        ? Optional.empty()
        : Optional.of(
            new Task(
                "replay",
                schedule,
                true,
                made % 2 == 0 ? order : List.of(),
                made == 0 ? Patience.Watch.AT_BOTH : Patience.Watch.IF_IT_FAILS));
  }

  void observe(RunResult result) {
    if (result.ending() == RunResult.Ending.PASSED && !result.allStruck() && follow(result)) {
      return;
    }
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
    String quoted =
        String.join(" and ", schedules.stream().map(each -> "\"" + each + "\"").toList());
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

  /**
   * A fix may add a table to a transaction, such as an outbox, and so change its name. Returns
   * whether the fault that did not strike now aims at each commit that begins with the same table.
   */
  private boolean follow(RunResult missed) {
    int index = missed.struck().size();
    Schedule schedule = missed.request().schedule();
    Strike strike = schedule.strikes().get(index);
    Step step = strike.step();
    List<String> names =
        missed.trace().sinceLastFault().stream()
            .filter(each -> each.kind() == StepKind.SQL)
            .map(TracedStep::name)
            .filter(name -> firstTable(name).equals(firstTable(step.name())))
            .distinct()
            .toList();
    if (step.kind() != StepKind.SQL
        || !schedules.equals(List.of(settings.replay()))
        || names.isEmpty()
        || names.contains(step.name())) {
      return false;
    }
    schedules = new ArrayList<>();
    for (String name : names) {
      List<Strike> strikes = new ArrayList<>(schedule.strikes());
      strikes.set(index, strike.at(new Step(StepKind.SQL, name, step.ordinal())));
      schedules.add(new Schedule(strikes));
    }
    return true;
  }

  private static String firstTable(String name) {
    return name.replaceFirst("\\..*", "");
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

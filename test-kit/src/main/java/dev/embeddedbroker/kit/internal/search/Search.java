package dev.embeddedbroker.kit.internal.search;

import dev.embeddedbroker.internal.schedule.Schedule;
import dev.embeddedbroker.internal.schedule.Sighting;
import dev.embeddedbroker.internal.schedule.Strike;
import dev.embeddedbroker.internal.schedule.TrialPlan;
import dev.embeddedbroker.internal.text.Words;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One fault search. It hands out one run at a time, and the end of each decides on the next, so
 * that a test framework can make the runs in its own way.
 */
public final class Search {
  private static final int REPLAYS = 4;
  private static final int REPLAYS_OF_A_GIVEN_SCHEDULE = 3;
  private static final long LEAST_SILENCE_MILLIS = 1500;
  private static final long TIME_FOR_THE_RATE_MILLIS = 5000;

  private final Budget budget;
  private final Function<Schedule, String> replayLine;
  private final Planner planner;
  private final Tally tally = new Tally();
  private final Deque<Planner.Candidate> singles = new ArrayDeque<>();
  private final Queue<Planner.Candidate> pairs =
      new PriorityQueue<>(
          Comparator.comparingInt(Planner.Candidate::rank)
              .thenComparing(each -> each.schedule().toString()));
  private final long startedAt = System.nanoTime();
  private long searchingSince;
  private Outputs clean = new Outputs(Map.of());
  private boolean instancesOnly;
  private long silenceMillis;
  private int runs;
  private @Nullable SearchRun next;
  private @Nullable Throwable failure;
  private String summary = "";

  /** Takes how to word the line that replays a schedule. */
  public Search(Budget budget, Function<Schedule, String> replayLine) {
    this.budget = budget;
    this.replayLine = replayLine;
    this.planner = new Planner(budget.excluded());
    next = new SearchRun("no fault", new TrialPlan(Schedule.CLEAN, false, 0), this::learn);
  }

  /** Nothing once the search is over, or if the run before never ended. */
  public Optional<SearchRun> takeNext() {
    Optional<SearchRun> run = Optional.ofNullable(next);
    next = null;
    return run;
  }

  /** What the search fails with, once it is over. */
  public Optional<Throwable> failure() {
    return Optional.ofNullable(failure);
  }

  /** What was tried, once the search has passed. */
  public String summary() {
    return summary;
  }

  private void learn(SearchRun.Outcome first) {
    searchingSince = System.nanoTime();
    List<Sighting> sightings = first.seen().sightings();
    clean = first.outputs();
    instancesOnly = sightings.stream().anyMatch(each -> each.has(Sighting.Trait.OF_AN_INSTANCE));
    silenceMillis = LEAST_SILENCE_MILLIS + 2 * first.seen().longestSilenceMillis();
    if (first.failure().isPresent()) {
      failure = first.failure().get();
    } else if (sightings.isEmpty()) {
      failure =
          new AssertionError(
              "The fault search has nothing to strike: the application wrote, read and committed no record."
                  + " Injected clients are the test's own, and are never struck.");
    } else if (!budget.replay().isClean()) {
      replayGiven(1, false);
    } else {
      tally.learnt(sightings);
      singles.addAll(planner.singles(sightings));
      tryNext();
    }
  }

  private void replayGiven(int replay, boolean anyStruck) {
    Schedule given = budget.replay();
    ask(
        "replay " + replay + ": ",
        given,
        0,
        outcome -> {
          boolean struck = anyStruck || outcome.counts();
          if (outcome.failure().isPresent()) {
            failure =
                outcome.blames()
                    ? Finding.of(outcome, clean, 1, replay, replayLine)
                    : outcome.failure().get();
          } else if (replay < REPLAYS_OF_A_GIVEN_SCHEDULE) {
            replayGiven(replay + 1, struck);
          } else if (struck) {
            summary = "No failure in " + replay + " replays of \"" + given + "\".";
          } else {
            failure =
                new AssertionError(
                    "\""
                        + given
                        + "\" never struck, so the replay shows nothing. "
                        + (outcome.seen().spoiled().isEmpty()
                            ? "The steps were "
                                + Words.some(
                                    outcome.seen().sightings().stream()
                                        .map(Sighting::step)
                                        .toList(),
                                    10)
                            : "That is because " + outcome.seen().spoiled())
                        + ".");
          }
        });
  }

  private void tryNext() {
    boolean spent =
        runs >= budget.runs() || millisSince(searchingSince) >= budget.time().toMillis();
    Planner.Candidate candidate = spent ? null : singles.isEmpty() ? pairs.poll() : singles.poll();
    if (candidate == null) {
      if (tally.anyStruck()) {
        summary = tally.summary(millisSince(startedAt), List.copyOf(singles), pairs.size());
      } else {
        failure =
            new AssertionError(
                "No fault struck in "
                    + Words.count(runs, "run")
                    + ", so the search shows nothing.");
      }
      return;
    }
    runs++;
    ask("", candidate.schedule(), silenceMillis, outcome -> tried(candidate, outcome));
  }

  private void tried(Planner.Candidate candidate, SearchRun.Outcome outcome) {
    List<Strike> strikes = candidate.schedule().strikes();
    if (outcome.blames()) {
      shrink(new Schedule(strikes.subList(0, outcome.seen().struck())), outcome.seen().cutShort());
      return;
    }
    if (outcome.failure().isPresent() && outcome.seen().spoiled().isEmpty()) {
      failure =
          new AssertionError(
              "The test passed at first, and then failed before any fault had struck. It is flaky, or"
                  + " something that outlives a run has changed.\n"
                  + outcome.failure().get(),
              outcome.failure().get());
      return;
    }
    tally.count(outcome);
    if (!outcome.seen().spoiled().isEmpty()) {
      Predicate<Planner.Candidate> replaces =
          each ->
              each.schedule().strikes().stream()
                  .anyMatch(strike -> strike.type().replacesTheInstance());
      singles.removeIf(replaces);
      pairs.removeIf(replaces);
    } else if (outcome.counts() && strikes.size() == 1) {
      pairs.addAll(planner.pairs(candidate, outcome.seen().sightings()));
    }
    tryNext();
  }

  // The first of a pair has passed by itself, which leaves the second.
  private void shrink(Schedule suspect, boolean cutShort) {
    if (suspect.strikes().size() == 1) {
      confirm(suspect, 1, cutShort);
      return;
    }
    Schedule smaller = Schedule.of(suspect.strikes().get(1));
    ask(
        "shrink: ",
        smaller,
        silenceMillis,
        outcome -> confirm(outcome.blames() ? smaller : suspect, 1, cutShort));
  }

  /** Only a run that was given all the time in the world can blame the application. */
  private void confirm(Schedule suspect, int replay, boolean cutShort) {
    ask(
        "replay " + replay + ": ",
        suspect,
        0,
        outcome -> {
          if (outcome.blames() && outcome.counts()) {
            control(outcome, replay);
          } else if (outcome.failure().isPresent() && outcome.seen().struck() == 0) {
            failure = Finding.alsoWithNoFault(suspect, outcome.failure().get());
          } else if (replay < (cutShort ? REPLAYS - 1 : REPLAYS)) {
            confirm(suspect, replay + 1, cutShort);
          } else {
            silenceMillis *= cutShort ? 2 : 1;
            tally.count(outcome);
            tally.unconfirmed(suspect, replay);
            tryNext();
          }
        });
  }

  private void control(SearchRun.Outcome confirmed, int replays) {
    long since = System.nanoTime();
    next =
        new SearchRun(
            "no fault, once more",
            new TrialPlan(Schedule.CLEAN, instancesOnly, 0),
            outcome -> {
              if (outcome.failure().isPresent()) {
                failure = Finding.alsoWithNoFault(confirmed.schedule(), outcome.failure().get());
              } else {
                rate(confirmed, 1, replays, since);
              }
            });
  }

  private void rate(SearchRun.Outcome confirmed, int failures, int replays, long since) {
    if (replays >= REPLAYS || millisSince(since) > TIME_FOR_THE_RATE_MILLIS) {
      failure = Finding.of(confirmed, clean, failures, replays, replayLine);
      return;
    }
    ask(
        "replay " + (replays + 1) + ": ",
        confirmed.schedule(),
        silenceMillis,
        outcome -> rate(confirmed, failures + (outcome.blames() ? 1 : 0), replays + 1, since));
  }

  private void ask(
      String prefix, Schedule schedule, long silence, Consumer<SearchRun.Outcome> onEnd) {

    next = new SearchRun(prefix + schedule, new TrialPlan(schedule, instancesOnly, silence), onEnd);
  }

  private static long millisSince(long nanos) {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos);
  }
}

package dev.embeddedbroker.search.internal.strategy;

import dev.embeddedbroker.internal.hooks.Trait;
import dev.embeddedbroker.search.internal.schedule.FaultType;
import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.schedule.Strike;
import dev.embeddedbroker.search.internal.trace.Trace;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Aims a crash at a commit that is out of step with the work: one that is ahead of it, or a
 * transaction with more or less work than offsets. Such a run passes as long as the application
 * lives. The measure is how much work a committed record has in the run with no fault.
 */
final class UnevenCommits {
  private static final Step COMMITS = new Step(StepKind.COMMIT, "", 0);
  // An abort is a mere request, and a new producer aborts what the last one left.
  private static final Set<String> ABORTS = Set.of("EndTxn", "InitProducerId");

  final Pool crashes;

  private final Names names;
  private final Map<Step, Long> usual;
  private final Set<Step> keepingPace;

  UnevenCommits(Trace clean, Names names, Random random) {
    this.crashes = new Pool(random);
    this.names = names;
    this.usual = walk(clean, (commit, done) -> {});
    this.keepingPace = new HashSet<>(usual.keySet());
    walk(clean, (commit, done) -> keepingPace.removeIf(work -> isUneven(work, commit, done)));
  }

  /** Takes a run that passed, and all that could have struck after its last fault. */
  void learn(Schedule schedule, Trace trace, List<Strike> next) {
    List<TracedStep> uneven = new ArrayList<>();
    walk(
        trace,
        (commit, done) -> {
          if (uneven.isEmpty()
              && commit.comesAfter(trace.faults().size())
              && keepingPace.stream().anyMatch(work -> isUneven(work, commit, done))) {
            uneven.add(commit);
          }
        });
    String sort = schedule.strikes().get(schedule.size() - 1).family();
    for (TracedStep commit : uneven) {
      next.stream()
          .filter(strike -> strike.type() == FaultType.CRASH && strike.after())
          .filter(strike -> strike.step().counts(commit.kind(), commit.name()))
          .findFirst()
          .map(crash -> crash.at(crash.step().at(ordinalOf(commit, trace))))
          .ifPresent(crash -> crashes.add(sort, schedule.then(crash)));
    }
  }

  private boolean isUneven(Step work, TracedStep commit, Map<Step, Long> done) {
    long made = done.getOrDefault(work, 0L) * usual.getOrDefault(COMMITS, 0L);
    long owed = done.getOrDefault(COMMITS, 0L) * usual.getOrDefault(work, 0L);
    // Work that no transaction takes back may be repeated.
    boolean atomic = commit.kind() == StepKind.END_TRANSACTION && work.kind() == StepKind.WRITE;
    return atomic ? made != owed : made < owed;
  }

  /** Shows each commit with what has been done by then, and returns what is done in the end. */
  private Map<Step, Long> walk(Trace trace, BiConsumer<TracedStep, Map<Step, Long>> atACommit) {
    Map<Step, Long> done = new HashMap<>();
    Map<Integer, List<TracedStep>> openTransactions = new HashMap<>();
    for (TracedStep step : trace.steps()) {
      if (!step.outcome().isEmpty()) {
        continue;
      }
      List<TracedStep> open =
          openTransactions.computeIfAbsent(step.instance(), any -> new ArrayList<>());
      if (step.kind() == StepKind.END_TRANSACTION) {
        open.forEach(each -> count(each, done));
        open.clear();
        atACommit.accept(step, done);
      } else if (step.kind() == StepKind.REQUEST && ABORTS.contains(step.name())) {
        open.clear();
      } else if (step.has(Trait.TRANSACTIONAL)) {
        open.add(step);
      } else {
        count(step, done);
        if (step.kind() == StepKind.COMMIT) {
          atACommit.accept(step, done);
        }
      }
    }
    return done;
  }

  private void count(TracedStep step, Map<Step, Long> done) {
    if (step.kind() == StepKind.COMMIT) {
      done.merge(COMMITS, (long) step.count(), Long::sum);
    } else if (step.kind() == StepKind.WRITE || step.kind().isOutsideKafka()) {
      Step work = new Step(step.kind(), names.lasting(step.kind(), step.name()), 0);
      done.merge(work, (long) step.count(), Long::sum);
    }
  }

  // Two steps can be equal in every field, so the commit is known by its identity.
  @SuppressWarnings("ReferenceEquality")
  private static int ordinalOf(TracedStep commit, Trace trace) {
    return 1
        + trace.sinceLastFault().stream()
            .takeWhile(step -> step != commit)
            .filter(step -> step.kind() == commit.kind() && step.name().equals(commit.name()))
            .mapToInt(TracedStep::count)
            .sum();
  }
}

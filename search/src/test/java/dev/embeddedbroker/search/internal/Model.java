package dev.embeddedbroker.search.internal;

import dev.embeddedbroker.internal.hooks.Trait;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.schedule.Strike;
import dev.embeddedbroker.search.internal.trace.Failure;
import dev.embeddedbroker.search.internal.trace.InstanceEvent;
import dev.embeddedbroker.search.internal.trace.RunRequest;
import dev.embeddedbroker.search.internal.trace.RunResult;
import dev.embeddedbroker.search.internal.trace.Surroundings;
import dev.embeddedbroker.search.internal.trace.Trace;
import dev.embeddedbroker.search.internal.trace.TracedFault;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import dev.embeddedbroker.search.internal.verdict.Course;
import dev.embeddedbroker.search.internal.verdict.Memory;
import dev.embeddedbroker.search.internal.verdict.Settings;
import dev.embeddedbroker.search.internal.verdict.Verdict;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/** Plays the runs of a search with no broker: an application that reads, writes and commits. */
final class Model {
  final List<RunRequest> requests = new ArrayList<>();
  Settings settings = Settings.USUAL;
  Memory memory = Memory.NONE;
  long millisOfARun = 100;
  int topics = 1;
  int batches = 3;
  boolean skipsTime = true;
  boolean usesAnotherProcess;
  boolean reusesTheBroker;
  boolean isStreams;
  boolean marksAStep;
  boolean endsTransactions;
  Predicate<RunRequest> commitsTooSoon = request -> false;
  Set<Integer> timeoutsMillis = Set.of(30_000, 45_000);
  String writesAfterAFault = "";
  String readsAfterAFault = "";
  IntFunction<String> groupOfRun = number -> "billing";
  Function<RunRequest, Optional<String>> failure = request -> Optional.empty();
  Predicate<RunRequest> exits = request -> false;
  long now;

  Verdict search() {
    Course course =
        new Course(
            settings,
            memory,
            settings.seed().orElse(1),
            (schedule, runs) ->
                "REPLAY " + schedule + (runs.isPresent() ? " x" + runs.getAsInt() : ""));
    for (var next = course.next(now); next.isPresent(); next = course.next(now)) {
      now += millisOfARun;
      course.finished(run(next.get()));
    }
    memory = course.memory();
    return course.verdict().orElseThrow();
  }

  Model set(String name, String value) {
    settings =
        settings.overriddenBy(
            key -> Optional.of(value).filter(any -> key.equals("search." + name)));
    return this;
  }

  List<String> tried() {
    return requests.stream()
        .filter(each -> each.purpose().isEmpty() && !each.schedule().isEmpty())
        .map(each -> each.schedule().toString())
        .toList();
  }

  static boolean has(RunRequest request, String kind) {
    return request.schedule().strikes().stream().anyMatch(strike -> strike.kind().equals(kind));
  }

  /** After each fault the application does all of its work again. */
  RunResult run(RunRequest request) {
    requests.add(request);
    List<TracedStep> steps = new ArrayList<>();
    List<TracedFault> faults = new ArrayList<>();
    for (Strike strike : request.schedule().strikes()) {
      List<TracedStep> work = work(request, faults.size(), "");
      if (work.stream().filter(step -> strike.step().counts(step.kind(), step.name())).count()
          < strike.step().ordinal()) {
        break;
      }
      steps.addAll(work(request, faults.size(), strike.fault()).subList(0, 2));
      faults.add(new TracedFault(strike, 1, steps.size() - 1, 0, 0, Map.of()));
    }
    steps.addAll(work(request, faults.size(), ""));
    Optional<Failure> failed = failure.apply(request).map(text -> Failure.of(text, text));
    return new RunResult(
        request,
        failed.isPresent() ? RunResult.Ending.FAILED : RunResult.Ending.PASSED,
        failed.orElse(null),
        new Trace(
            steps,
            faults,
            exits.test(request)
                ? List.of(new InstanceEvent(1, InstanceEvent.Kind.EXITED, 0))
                : List.of(),
            List.of(),
            List.of(),
            List.of(),
            new Surroundings(
                skipsTime, true, false, usesAnotherProcess, reusesTheBroker, timeoutsMillis),
            100_000),
        "",
        millisOfARun);
  }

  private List<TracedStep> work(RunRequest request, int faults, String outcome) {
    List<TracedStep> steps = new ArrayList<>();
    Set<Trait> traits = EnumSet.of(Trait.IN_A_GROUP, Trait.ACKS_ALL);
    if (!isStreams) {
      traits.addAll(Set.of(Trait.OPEN_TO_RIVALS, Trait.ONLY_PLAIN_GROUPS));
    }
    if (endsTransactions) {
      traits.add(Trait.TRANSACTIONAL);
    }
    BiConsumer<StepKind, String> add =
        (kind, name) ->
            steps.add(new TracedStep(kind, name, 1, 1, 0, faults, outcome, traits, List.of()));
    String group = groupOfRun.apply(request.number());
    add.accept(StepKind.JOIN, group);
    for (int batch = 0; batch < batches; batch++) {
      add.accept(StepKind.READ, "orders");
      if (marksAStep) {
        add.accept(StepKind.MARKED, "price");
      }
      add.accept(StepKind.WRITE, "invoices" + (topics == 1 ? "" : batch % topics));
      add.accept(StepKind.COMMIT, group);
      if (batch == batches - 1 && commitsTooSoon.test(request)) {
        add.accept(StepKind.COMMIT, group);
        add.accept(StepKind.COMMIT, group);
      }
      if (endsTransactions) {
        add.accept(StepKind.END_TRANSACTION, "");
      }
    }
    if (faults > 0 && !readsAfterAFault.isEmpty()) {
      add.accept(StepKind.READ, readsAfterAFault);
    }
    if (faults > 0 && !writesAfterAFault.isEmpty()) {
      add.accept(StepKind.WRITE, writesAfterAFault);
    }
    add.accept(StepKind.REQUEST, "Fetch");
    if (faults > 0) {
      add.accept(StepKind.REQUEST, "Heartbeat");
    }
    return steps;
  }
}

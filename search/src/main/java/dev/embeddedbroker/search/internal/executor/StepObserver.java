package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.hooks.Action;
import dev.embeddedbroker.internal.hooks.Exchange;
import dev.embeddedbroker.internal.hooks.Instance;
import dev.embeddedbroker.internal.hooks.Observer;
import dev.embeddedbroker.internal.hooks.OutsideStep;
import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.schedule.Strike;
import dev.embeddedbroker.search.internal.trace.InstanceEvent;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns what the broker shows into steps: it records each, and offers it to the striker. */
final class StepObserver implements Observer {
  // These either are steps of another kind, or say nothing about the application.
  private static final Set<Api> NO_STEPS =
      EnumSet.of(Api.API_VERSIONS, Api.SASL_HANDSHAKE, Api.SASL_AUTHENTICATE);

  private final RunState run;
  private final Recorder recorder;
  private final Striker striker;
  private final OrderKeeper order;
  private final Set<String> testClientIds;
  private final Map<Exchange, Runnable> onAnswer = new HashMap<>();
  private final Map<OutsideStep, Deque<Begun>> outside = new HashMap<>();
  private boolean instancesOnly;

  /** A step that has begun, and the fault that is due at it. */
  private record Begun(Recorder.Entry entry, @Nullable Action action, Optional<Strike> due) {}

  StepObserver(RunState run, Striker striker, OrderKeeper order, Set<String> testClientIds) {
    this.run = run;
    this.recorder = run.recorder;
    this.striker = striker;
    this.order = order;
    this.testClientIds = testClientIds;
    this.instancesOnly = run.request.instancesOnly() || !run.hooks.instances().isEmpty();
  }

  @Override
  public boolean observes(String clientId) {
    return !instancesOnly && !testClientIds.contains(clientId);
  }

  @Override
  public void starting(Instance instance) {
    run.scripts.run(
        () -> {
          if (!instancesOnly) {
            instancesOnly = true;
            recorder.forgetStepsSoFar();
            striker.countAnew();
          }
          recorder.note(instance, InstanceEvent.Kind.STARTED);
        });
  }

  @Override
  public void arrived(Exchange exchange) {
    if (run.outages > 0) {
      exchange.hangUp();
      return;
    }
    recorder.arrived(exchange);
    inOrder(exchange.actions(), () -> begin(exchange));
    run.scripts.changed();
  }

  @Override
  public void answered(Exchange exchange) {
    if (Activity.isHeartbeat(exchange) && exchange.isNewsOfARebalance()) {
      recorder.of(exchange.instance()).newsOfRebalances++;
    }
    inOrder(
        exchange.reads(), Objects.requireNonNullElse(onAnswer.remove(exchange), exchange::proceed));
    run.scripts.changed();
  }

  @Override
  public boolean failsOutside(OutsideStep step) {
    StepKind kind = StepKind.named(step.kind());
    // A stub that the application calls is in no instance.
    Instance instance =
        step.instance() != null ? step.instance() : run.newestInstance().orElse(null);
    CompletableFuture<Boolean> fails = new CompletableFuture<>();
    OutsideStep key = new OutsideStep(step.kind(), step.name(), false, instance);
    Runnable take = () -> takeOutside(kind, key, step.after(), fails);
    run.scripts.run(step.after() ? take : () -> order.admit(kind, step.name(), take));
    return fails.join();
  }

  private void takeOutside(
      StepKind kind, OutsideStep key, boolean after, CompletableFuture<Boolean> fails) {
    Deque<Begun> open = outside.computeIfAbsent(key, same -> new ArrayDeque<>());
    Begun begun;
    if (after) {
      begun = open.poll();
    } else {
      Recorder.Entry entry = recorder.add(kind, key.name(), 1, key.instance(), Set.of(), List.of());
      begun = new Begun(entry, null, count(kind, key.name(), 1, key.instance()));
      if (kind != StepKind.MARKED) {
        open.push(begun);
      }
    }
    if (begun == null) {
      fails.complete(false);
      return;
    }
    Runnable goOn =
        () -> {
          begun.entry.outcome = after || kind == StepKind.MARKED ? "" : TracedStep.NO_ANSWER;
          fails.complete(false);
        };
    Runnable fail =
        () -> {
          begun.entry.outcome = TracedStep.FAILED;
          open.remove(begun);
          fails.complete(true);
        };
    if (begun
        .due
        .filter(strike -> strike.after() == after)
        .filter(
            strike ->
                striker.strike(
                    new Target(strike, key.instance(), null, null, goOn, fail), begun.entry))
        .isEmpty()) {
      goOn.run();
    }
  }

  private void inOrder(List<Action> actions, Runnable goOn) {
    if (actions.isEmpty()) {
      goOn.run();
    } else {
      order.admit(kindOf(actions.get(0)), actions.get(0).name(), goOn);
    }
  }

  private void begin(Exchange exchange) {
    List<Begun> steps = new ArrayList<>(record(exchange, exchange.actions()));
    if (steps.isEmpty() && !NO_STEPS.contains(exchange.api())) {
      String api = Step.nameOf(exchange.api());
      Optional<Strike> due = count(StepKind.REQUEST, api, 1, exchange.instance());
      if (recorder.wantsRequest(api) || due.isPresent()) {
        Recorder.Entry entry =
            recorder.add(
                StepKind.REQUEST, api, 1, exchange.instance(), exchange.traits(null), List.of());
        exchange.whenEnded(errors -> entry.outcome = outcomeOf(errors));
        steps.add(new Begun(entry, null, due));
      }
    }
    onAnswer.put(
        exchange,
        () -> {
          steps.addAll(record(exchange, exchange.reads()));
          strikeOr(exchange, steps, true, exchange::proceed);
        });
    exchange.whenEnded(errors -> onAnswer.remove(exchange));
    strikeOr(exchange, steps, false, () -> pass(exchange));
  }

  private List<Begun> record(Exchange exchange, List<Action> actions) {
    List<Begun> steps = new ArrayList<>();
    for (Action action : actions) {
      StepKind kind = kindOf(action);
      Instance instance = exchange.instance();
      Recorder.Entry entry =
          recorder.add(
              kind,
              action.name(),
              action.count(),
              instance,
              exchange.traits(action),
              action.records());
      int index = steps.size();
      exchange.whenEnded(
          errors -> {
            entry.outcome = outcomeOf(errors);
            if (kind == StepKind.WRITE) {
              entry.records = exchange.actions().get(index).records();
            }
          });
      steps.add(new Begun(entry, action, count(kind, action.name(), action.count(), instance)));
    }
    return steps;
  }

  private Optional<Strike> count(StepKind kind, String name, int count, @Nullable Instance of) {
    if (kind != StepKind.REQUEST) {
      order.count(kind, name, count);
    }
    return recorder.of(of).isZombie ? Optional.empty() : striker.count(kind, name, count);
  }

  private void strikeOr(Exchange exchange, List<Begun> steps, boolean after, Runnable goOn) {
    for (Begun step : steps) {
      Strike strike = step.due.filter(due -> due.after() == after).orElse(null);
      if (strike != null
          && striker.strike(
              new Target(
                  strike, exchange.instance(), exchange, step.action, goOn, exchange::hangUp),
              step.entry)) {
        return;
      }
    }
    goOn.run();
  }

  private void pass(Exchange exchange) {
    if (run.filters.stream().noneMatch(filter -> filter.test(exchange))) {
      exchange.proceed();
    }
  }

  private static String outcomeOf(@Nullable Set<ErrorCode> errors) {
    return errors == null
        ? TracedStep.NO_ANSWER
        : errors.stream().map(ErrorCode::name).sorted().collect(Collectors.joining(", "));
  }

  private static StepKind kindOf(Action action) {
    return StepKind.valueOf(action.kind().name());
  }
}

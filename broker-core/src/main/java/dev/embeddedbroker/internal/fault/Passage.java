package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.protocol.ErrorScanner;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/**
 * One request's way past the rules: those for its arrival, then the work, then those for its
 * response. Each rule hits it at most once. Any may end it, or pause it in the step that it is at.
 */
final class Passage {
  private final FaultStage stage;
  private final Call<?, ?> call;
  private final Reply<ApiMessage> reply = Reply.parked();
  private final List<Rule> hitBy = new ArrayList<>();
  private final Map<Rule, Boolean> chosenBy = new IdentityHashMap<>(2);
  private final Set<PartitionId> taken = new HashSet<>();
  private final List<UnaryOperator<Outcome>> edits = new ArrayList<>();
  private final List<Call<?, ?>> unannounced = new ArrayList<>();
  private Step step = new Arriving();
  private Demand demand = Demand.ANSWER;
  private @Nullable Pause pause;

  /** The steps follow each other in this order, and any may go straight to the last. */
  private sealed interface Step {}

  private record Arriving() implements Step {}

  private record Working(Reply<?> work) implements Step {}

  private record Answered(Outcome outcome, boolean succeeded) implements Step {}

  private record Ended() implements Step {}

  /** What the handler is asked for, once it has the request. */
  private enum Demand {
    ANSWER,
    ANSWER_NOW,
    NONE_AS_THE_CLIENT_LEFT
  }

  Passage(FaultStage stage, Call<?, ?> call) {
    this.stage = stage;
    this.call = call;
    reply.onAbandon(this::abandon).onQueued(this::queued);
  }

  FaultStage stage() {
    return stage;
  }

  Call<?, ?> call() {
    return call;
  }

  Reply<?> reply() {
    return reply;
  }

  @Nullable ApiMessage response() {
    return step instanceof Answered answered ? answered.outcome.response() : null;
  }

  /** Whether its handler has it already, as that of a parked fetch does. */
  boolean hasBegun() {
    return !(step instanceof Arriving);
  }

  /** An error does not wait for records. */
  void hurry() {
    if (demand == Demand.ANSWER) {
      demand = Demand.ANSWER_NOW;
    }
  }

  /** The request's partitions that the rule selects and no other rule has failed. */
  Set<PartitionId> partitionsFor(Rule rule) {
    Set<PartitionId> chosen = new LinkedHashSet<>(call.subject().partitions());
    chosen.removeIf(id -> taken.contains(id) || !rule.selector().covers(id));
    return chosen;
  }

  void hitBy(Rule rule) {
    hitBy.add(rule);
    stage.hit(call, rule.fault());
  }

  /** Hides partitions from later rules, and changes the outcome once there is one. */
  void take(Set<PartitionId> partitions, UnaryOperator<Outcome> edit) {
    taken.addAll(partitions);
    edits.add(edit);
  }

  void delay(ArmedFault fault, long millis) {
    Pause delay = new Pause(fault, this::resume, Kind.DELAY);
    stage.domain().time().schedule(this, millis, delay.letGo);
    pause(delay);
  }

  void hold(ArmedFault fault) {
    call.caller().peer().setCutOff(true);
    pause(new Pause(fault, this::resume, Kind.HOLD));
  }

  /** Nothing more passes on this connection, which is closed when the fault lets go. */
  void swallow(ArmedFault fault) {
    unpause();
    call.caller().peer().setCutOff(true);
    pause(new Pause(fault, () -> end(Outcome.HANG_UP), Kind.SWALLOW));
  }

  void end(Outcome outcome) {
    Step last = step;
    step = new Ended();
    unpause();
    if (last instanceof Working working) {
      working.work.abandon();
    }
    reply.settle(outcome);
    stage.ended(this);
  }

  /** Takes over work that began when there were no rules. */
  void follow(Reply<?> begun) {
    step = new Working(begun);
    begun.whenSettled(
        outcome -> {
          if (step instanceof Working) {
            ApiMessage response = outcome.response();
            step =
                new Answered(
                    outcome,
                    response != null
                        && stage.hasRules()
                        && ErrorScanner.errorsIn(response).isEmpty());
            proceed();
          }
        });
  }

  /** Goes as far as the rules and the work allow. */
  void proceed() {
    // A fetch that waits for records counts as arriving until it is answered.
    if (!passes(Moment.ANY) || ((!hasBegun() || isFetch()) && !passes(Moment.ARRIVAL))) {
      return;
    }
    if (step instanceof Arriving) {
      follow(stage.next().serve(call));
      announce();
    } else if (step instanceof Answered answered) {
      if (finishes(Moment.RESPONSE) && (!answered.succeeded || finishes(Moment.SUCCESS))) {
        end(((Answered) step).outcome);
      }
    } else {
      announce();
    }
  }

  private boolean finishes(Moment moment) {
    applyEdits();
    boolean passes = passes(moment);
    applyEdits();
    return passes;
  }

  private void applyEdits() {
    for (UnaryOperator<Outcome> edit : edits) {
      if (step instanceof Answered answered) {
        step = new Answered(edit.apply(answered.outcome), answered.succeeded);
      }
    }
    edits.clear();
  }

  private boolean passes(Moment moment) {
    // A client that has left is owed nothing but the effect of its request.
    boolean exempt = demand == Demand.NONE_AS_THE_CLIENT_LEFT && hasBegun();
    for (Rule rule : exempt ? List.<Rule>of() : stage.rules()) {
      boolean stopped =
          step instanceof Ended || (pause != null && !(moment == Moment.ANY && pause.resumes()));
      if (!stopped && rule.moment() == moment && isFor(rule)) {
        rule.effect().strike(this, rule);
      }
    }
    return !(step instanceof Ended) && pause == null;
  }

  private boolean isFor(Rule rule) {
    return rule.fault().isInForce()
        && !hitBy.contains(rule)
        && rule.selector().matches(call, stage.domain().groups())
        && (taken.isEmpty() || !partitionsFor(rule).isEmpty())
        && chosenBy.computeIfAbsent(rule, same -> rule.choice().test(call));
  }

  private boolean isFetch() {
    return call.api() == Api.FETCH || call.api() == Api.SHARE_FETCH;
  }

  private void pause(Pause next) {
    pause = next;
    next.fault.holds(next.letGo);
    next.fault.delaysChanged(next.kind == Kind.DELAY ? 1 : 0);
  }

  private void unpause() {
    if (pause != null) {
      pause.fault.noLongerHolds(pause.letGo);
      pause.fault.delaysChanged(pause.kind == Kind.DELAY ? -1 : 0);
      pause = null;
      stage.domain().time().cancel(this);
      call.caller().peer().setCutOff(false);
    }
  }

  private void resume() {
    unpause();
    proceed();
  }

  private void queued(Call<?, ?> next) {
    unannounced.add(next);
    if (pause == null) {
      announce();
    }
  }

  // A fetch gives way to what is queued behind it, but not while a fault holds it.
  private void announce() {
    if (step instanceof Working working) {
      List<Call<?, ?>> calls = List.copyOf(unannounced);
      unannounced.clear();
      calls.forEach(working.work::queued);
      if (demand == Demand.NONE_AS_THE_CLIENT_LEFT) {
        working.work.abandon();
      } else if (demand == Demand.ANSWER_NOW) {
        working.work.hurry();
      }
    }
  }

  private void abandon() {
    demand = Demand.NONE_AS_THE_CLIENT_LEFT;
    if (pause != null && !pause.resumes()) {
      stage.dropAllFrom(call.caller().peer());
      end(Outcome.SILENCE);
    } else if (hasBegun() || isFetch()) {
      end(Outcome.SILENCE);
    }
    // Otherwise it is like a request that is stuck in the network: it still takes effect, late.
  }

  private enum Kind {
    DELAY,
    HOLD,
    SWALLOW
  }

  private record Pause(ArmedFault fault, Runnable letGo, Kind kind) {
    boolean resumes() {
      return kind != Kind.SWALLOW;
    }
  }
}

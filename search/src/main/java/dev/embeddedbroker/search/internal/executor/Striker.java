package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.internal.hooks.Controls;
import dev.embeddedbroker.internal.hooks.Instance;
import dev.embeddedbroker.internal.hooks.Trait;
import dev.embeddedbroker.search.internal.schedule.FaultType;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.schedule.Strike;
import dev.embeddedbroker.search.internal.trace.Frames;
import dev.embeddedbroker.search.internal.trace.Patience;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts the steps toward a schedule's next fault, and starts its script. */
final class Striker {
  private static final long LONGEST_HARMLESS_SECONDS = 2;

  private final RunState run;
  private final Supervisor supervisor;
  private int counted;
  private boolean ended;

  Striker(RunState run, Supervisor supervisor) {
    this.run = run;
    this.supervisor = supervisor;
  }

  /** Counts a step, and gives the fault that is due at it. */
  Optional<Strike> count(StepKind kind, String name, int count) {
    List<Strike> strikes = run.request.schedule().strikes();
    if (ended || run.recorder.isWarmingUp() || run.recorder.struck() == strikes.size()) {
      return Optional.empty();
    }
    Strike next = strikes.get(run.recorder.struck());
    if (!next.step().counts(kind, name)) {
      return Optional.empty();
    }
    boolean before = counted < next.step().ordinal();
    counted += count;
    return before && counted >= next.step().ordinal() ? Optional.of(next) : Optional.empty();
  }

  void countAnew() {
    counted = 0;
  }

  void end() {
    ended = true;
  }

  /** Returns whether the fault has taken the step over. */
  boolean strike(Target target, Recorder.Entry entry) {
    if (ended
        || entry.begun.faultsBefore() < run.recorder.struck()
        || !canStrike(target, entry.begun)) {
      return false;
    }
    Strike strike = target.strike();
    Instance instance = target.instance();
    FaultType type = strike.type();
    if (instance != null && (type == FaultType.CRASH || type == FaultType.ZOMBIE)) {
      // Now, so that nothing more of it passes before the script begins.
      instance.hold();
    }
    if (target.exchange() != null) {
      target.exchange().note(strike.toString());
    }
    run.mayBeFatal |= mayBeFatal(strike);
    Runnable script = scriptOf(target);
    List<String> groupIds = run.groupIdsOf(instance);
    int number = run.recorder.struck(strike, entry);
    countAnew();
    run.scripts.start(
        () -> {
          var stacks = stacksOf(instance);
          try {
            script.run();
            awaitRecovery(instance, groupIds);
            bePatient();
          } finally {
            if (target.isASend()) {
              // Also if the script has failed, since the test waits for it.
              target.goOn().run();
            }
            run.scripts.run(() -> run.recorder.healed(number, stacks));
          }
        });
    supervisor.watch();
    return true;
  }

  private boolean canStrike(Target target, TracedStep step) {
    FaultType type = target.strike().type();
    Instance instance = target.instance();
    if (step.has(Trait.CLOSING)) {
      return type == FaultType.DISCONNECT || type == FaultType.ERROR;
    }
    if (instance != null && !instance.isRunning()) {
      return false;
    }
    if (instance != null
        && type.startsAnInstance()
        && type != FaultType.SECOND_INSTANCE
        && instance.isCalledIn(run.test.getStackTrace())) {
      run.impossible =
          "The test's own thread was inside the instance, and cannot be stopped with it."
              + " Reach the application through Kafka or over HTTP.";
      return false;
    }
    List<Controls.GroupView> groups = target.groups(run.controls());
    return switch (type) {
      case CRASH, STALL_AND_CRASH, TOO_LARGE_AND_CRASH, ZOMBIE, PAUSE, RESTART, SECOND_INSTANCE ->
          instance != null;
      case LATE_POLL, SLOW_THREAD ->
          instance != null && instance.canFreeze() && run.hooks.skipsTime();
      case EVICT, SLOW_REBALANCE -> !groups.isEmpty();
      case RIVAL -> groups.stream().anyMatch(Controls.GroupView::isOpenToRivals);
      case MOVE_LEADER, MOVE_COORDINATOR, CRASH_LEADER ->
          target.action() != null && target.requireExchange().canChangeLeader(target.action());
      case REGISTRY_OUTAGE -> run.hasRegistry;
      default -> true;
    };
  }

  private Runnable scriptOf(Target target) {
    RequestFaults request = new RequestFaults(run, target);
    return switch (target.strike().type()) {
      case DISCONNECT -> request::disconnect;
      case ERROR -> request::error;
      case LATE_LEADER -> request::lateLeader;
      case FAIL -> request::fail;
      case OUTAGE -> request::outage;
      case CUT_OFF -> request::cutOff;
      case STALL -> request::stall;
      case LATE -> request::late;
      case UNAVAILABLE -> new Refusals(run, target)::unavailable;
      case TOO_LARGE -> new Refusals(run, target)::tooLarge;
      case DENIED -> new Refusals(run, target)::denied;
      case TOO_LARGE_AND_CRASH ->
          tooLargeAndCrash(new Refusals(run, target), new InstanceFaults(run, target));
      case TRICKLE -> new InputFaults(run, target)::trickle;
      case HOLD_BACK -> new InputFaults(run, target)::holdBack;
      case WARM_UP -> new InputFaults(run, target).beginAWarmUp();
      case REGISTRY_OUTAGE -> request::registryOutage;
      case ADD_PARTITION -> request::addPartition;
      case MOVE_LEADER, MOVE_COORDINATOR -> request::moveLeader;
      case CRASH_LEADER -> request::crashLeader;
      case EVICT -> new GroupFaults(run, target)::evict;
      case RIVAL -> new GroupFaults(run, target)::rival;
      case SLOW_REBALANCE -> new GroupFaults(run, target)::slowRebalance;
      case CRASH -> new InstanceFaults(run, target)::crash;
      case STALL_AND_CRASH -> new InstanceFaults(run, target)::stallAndCrash;
      case ZOMBIE -> new InstanceFaults(run, target)::zombie;
      case PAUSE -> new InstanceFaults(run, target)::pause;
      case LATE_POLL -> new InstanceFaults(run, target)::latePoll;
      case SLOW_THREAD -> new InstanceFaults(run, target)::slowThread;
      case RESTART -> new InstanceFaults(run, target)::restart;
      case SECOND_INSTANCE -> new InstanceFaults(run, target)::secondInstance;
    };
  }

  private static Runnable tooLargeAndCrash(Refusals refusals, InstanceFaults instance) {
    return () -> {
      if (refusals.refuseWritesUntilACommit()) {
        instance.crash();
      }
    };
  }

  // A second instance fences the first if they share a transactional id, and so does a zombie.
  // After any outage a client forgets its metadata, and Streams may shut down for a missing topic.
  private static boolean mayBeFatal(Strike strike) {
    return switch (strike.type()) {
      case TOO_LARGE,
          TOO_LARGE_AND_CRASH,
          DENIED,
          FAIL,
          OUTAGE,
          REGISTRY_OUTAGE,
          SECOND_INSTANCE,
          ZOMBIE,
          ADD_PARTITION,
          SLOW_THREAD ->
          true;
      default -> strike.seconds() > LONGEST_HARMLESS_SECONDS;
    };
  }

  private void awaitRecovery(@Nullable Instance struck, List<String> groupIds) {
    List<Instance> instances = run.hooks.instances();
    run.scripts.until(
        () ->
            !run.controls().hasOrphanedTransactions()
                && ((struck != null && struck.hasEnded()) || run.isBackIn(groupIds, struck))
                && instances.stream()
                    .filter(Instance::isRunning)
                    .allMatch(each -> run.isBackIn(run.groupIdsOf(each), each)),
        run.recoveryMillis());
  }

  private void bePatient() {
    if (run.hooks.skipsTime()) {
      run.skip(run.request.patience().seconds());
    } else if (run.request.keepsRealTime() && run.hooks.goesByAnotherClock()) {
      run.scripts.pause(Patience.after(0) * 1000L);
    }
  }

  /** The application's own frames. */
  private Map<String, List<StackTraceElement>> stacksOf(@Nullable Instance instance) {
    Map<String, List<StackTraceElement>> own = new TreeMap<>();
    if (instance != null && run.request.detailed()) {
      instance.stacks().forEach((thread, frames) -> own.put(thread, Frames.usersOf(frames)));
      own.values().removeIf(List::isEmpty);
    }
    return own;
  }
}

package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.internal.hooks.WaitHook;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.schedule.Strike;
import dev.embeddedbroker.search.internal.trace.Failure;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Holds the test's waits until the faults have played out and the application is at rest. That is a
 * timing which any slow test thread has, and it keeps a test from ending before the harm shows.
 */
final class HeldWaits implements WaitHook {
  private static final Duration LONGEST_REST = Duration.ofSeconds(10);
  private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(10);
  // A test that ends sooner after a strike has not run out a wait of its own.
  private static final Duration SHORTEST_OWN_WAIT = Duration.ofSeconds(1);
  private static final Duration LONGEST_CATCHING_UP = Duration.ofSeconds(5);
  private static final Duration SLOWEST_COMMIT = Duration.ofSeconds(35);
  private static final int MOST_FAILED_STARTS = 3;

  private final RunState run;
  private final Scripts scripts;
  private final Supervisor supervisor;
  private final Aftermath aftermath;
  private final Sends sends;
  private final AtomicInteger failedStarts = new AtomicInteger();
  private volatile int changesAtRest = -1;
  private volatile int changesAtLastLook = -1;
  private volatile int changesWithNoCommit = -1;
  private volatile int scriptsAtRest;
  private volatile boolean cameToRest;
  private volatile boolean endedEarly;

  HeldWaits(RunState run, Supervisor supervisor, Sends sends) {
    this.sends = sends;
    this.run = run;
    this.scripts = run.scripts;
    this.supervisor = supervisor;
    this.aftermath = new Aftermath(run);
  }

  @Override
  public <T> Optional<T> around(Duration timeout, Function<Duration, Optional<T>> wait) {
    Optional<T> found = wait.apply(timeout);
    if (run.hooks.isInAnInstance() || (found.isEmpty() && scripts.begun() == 0)) {
      return found;
    }
    int faults;
    do {
      beforeLook();
      faults = scripts.begun();
      found = wait.apply(faults == 0 ? timeout : leftAfterTheLastFault(timeout));
      if (found.isEmpty() && faults > 0 && !cameToRest && run.hooks.skipsTime()) {
        // Until its timers have had their turn, a record is late and not lost.
        run.awaitRest(LONGEST_BACK_OFF);
        found = wait.apply(Duration.ZERO);
      }
      beforeLook();
    } while (scripts.begun() != faults);
    return found;
  }

  @Override
  public void beforeLook() {
    endedEarly = false;
    settle();
    changesAtLastLook = changesAtRest;
    Failure failure = run.failure;
    if (failure != null) {
      throw new AssertionError(failure.text());
    }
  }

  @Override
  public void beforeSend(String topic) {
    if (!run.hooks.isInAnInstance()) {
      sends.before(topic);
    }
  }

  @Override
  public void beforePolling() {
    beforeLook();
    if (scripts.begun() > 0 && !cameToRest && run.hooks.skipsTime()) {
      run.awaitRest(LONGEST_BACK_OFF);
      beforeLook();
    }
  }

  @Override
  public void beforeClose() {
    beforeTheEnd();
    if (run.request.patience().watch().beforeAClose()
        && run.scripts.call(run.recorder::struck) == run.request.schedule().size()) {
      watchTheAftermath();
    }
  }

  void beforeTheEnd() {
    boolean recovering =
        scripts.begun() > scriptsAtRest
            && scripts.sinceLastBegan().compareTo(SHORTEST_OWN_WAIT) >= 0
            && scripts.sinceLastEnded().compareTo(LONGEST_CATCHING_UP) < 0;
    int work = run.recorder.work();
    settle();
    endedEarly |= recovering && run.recorder.work() > work;
    if (run.hooks.skipsTime() && !run.hooks.isInAnInstance() && awaitsASlowCommit()) {
      settle();
    }
  }

  /**
   * Some libraries commit long after they seem to be at rest. A run with no fault must show that
   * commit, and a fault that is aimed at it must strike. Returns whether one came.
   */
  private boolean awaitsASlowCommit() {
    List<Strike> strikes = run.request.schedule().strikes();
    int struck = scripts.call(run.recorder::struck);
    boolean wanted =
        strikes.isEmpty()
            || (struck < strikes.size() && strikes.get(struck).step().kind() == StepKind.COMMIT);
    if (!wanted
        || run.hooks.instances().isEmpty()
        || changesWithNoCommit == run.recorder.changes()
        || !scripts.call(run.recorder::owesACommit)) {
      return false;
    }
    changesWithNoCommit = run.recorder.changes();
    return scripts.until(() -> !run.recorder.owesACommit(), SLOWEST_COMMIT.toMillis());
  }

  @Override
  public boolean retriesStart() {
    if (scripts.begun() == 0 || failedStarts.incrementAndGet() > MOST_FAILED_STARTS) {
      return false;
    }
    scripts.awaitAll();
    return true;
  }

  /** Call it once the application has settled. */
  void watchTheAftermath() {
    if (!endedEarly && run.failure == null && !run.hooks.isInAnInstance()) {
      aftermath.watch();
    }
  }

  /** The recorder's count when a wait of the test last found every fault healed. */
  int changesAtLastLook() {
    return changesAtLastLook;
  }

  boolean sawLateWork() {
    return aftermath.sawLateWork();
  }

  /** Whether the test ended while a fault held the application up, and work came afterwards. */
  boolean endedEarly() {
    return endedEarly;
  }

  /** A time-out was chosen for a healthy cluster, so it starts anew once that has healed. */
  private Duration leftAfterTheLastFault(Duration timeout) {
    Duration least =
        run.hooks.skipsTime() ? Duration.ofMillis(run.recoveryMillis()) : Duration.ZERO;
    Duration left =
        Collections.max(List.of(timeout, run.hooks.defaultTimeout(), least))
            .minus(scripts.sinceLastEnded());
    return left.isNegative() ? Duration.ZERO : left;
  }

  private boolean isStillAtRest() {
    return scripts.begun() == scriptsAtRest && run.recorder.changes() == changesAtRest;
  }

  private void settle() {
    // A start function or a listener may use the broker, and must not wait for its own fault.
    if (run.hooks.isInAnInstance()) {
      return;
    }
    sends.testWaits();
    // An exit is no step, and the rest that it brings can come before the supervisor's next look.
    supervisor.restartExited();
    while (!isStillAtRest() && run.failure == null) {
      scripts.awaitAll();
      int faults = scripts.begun();
      cameToRest =
          run.awaitRest(
              run.hooks.skipsTime() ? Duration.ofMillis(run.recoveryMillis()) : LONGEST_REST);
      supervisor.restartExited();
      if (scripts.begun() == faults) {
        scriptsAtRest = faults;
        changesAtRest = run.recorder.changes();
        return;
      }
    }
  }
}

package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.internal.hooks.Action;
import dev.embeddedbroker.internal.hooks.Exchange;
import dev.embeddedbroker.internal.hooks.HeldInput;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * The scripts of faults that spread the input over time. A test sends all of it first, which no
 * application meets in production.
 */
final class InputFaults {
  private static final int TRICKLED_READS = 20;
  private static final long TRICKLE_MILLIS = 200;
  // A heartbeat comes within this time, so a fault can strike the application while it is idle.
  private static final int QUIET_SECONDS = 6;
  private static final int PAST_A_STREAMS_COMMIT_SECONDS = 35;
  private static final long SECOND_MILLIS = 1000;

  private final RunState run;
  private final Scripts scripts;
  private final Target target;

  InputFaults(RunState run, Target target) {
    this.run = run;
    this.scripts = run.scripts;
    this.target = target;
  }

  /**
   * It outlasts its script, so that the next fault strikes while input is still arriving. What was
   * held back then comes at once, in the middle of that fault.
   */
  void trickle() {
    AtomicInteger reads = new AtomicInteger();
    AtomicLong nextAt = new AtomicLong();
    int faults = scripts.call(run.recorder::struck);
    run.filters.add(
        exchange -> {
          if (!Activity.isFetch(exchange)
              || reads.get() >= TRICKLED_READS
              || run.recorder.struck() > faults) {
            return false;
          }
          exchange.limitToOneBatch();
          exchange.whenEnded(
              errors -> {
                if (!exchange.reads().isEmpty()) {
                  reads.incrementAndGet();
                  nextAt.set(run.recorder.now() + TRICKLE_MILLIS);
                }
              });
          run.controls().schedule(exchange, nextAt.get() - run.recorder.now(), exchange::proceed);
          return true;
        });
    scripts.run(target.goOn());
  }

  /** What comes after the further faults shows whether the application still does its work. */
  void holdBack() {
    holdUntilHealed(scripts.call(run.controls()::holdBackInput), target.goOn());
  }

  /**
   * In production a fault meets an application that has offsets, caches and state from earlier
   * records. Call it on the broker's thread, so that no further step counts. Returns the script.
   */
  Runnable beginAWarmUp() {
    HeldInput held = run.controls().holdBackInput();
    held.limitToAThird();
    run.recorder.setWarmingUp(true);
    return () -> {
      scripts.run(target.goOn());
      awaitsAFault(scripts.call(run.recorder::struck));
      holdUntilHealed(
          held,
          () -> {
            run.recorder.setWarmingUp(false);
            held.halveTheRest();
          });
    };
  }

  private void holdUntilHealed(HeldInput held, Runnable begin) {
    int faults = scripts.call(run.recorder::struck);
    Predicate<Exchange> duringFaults = releasingDuringFaults(held, faults);
    run.filters.add(duringFaults);
    try {
      scripts.run(begin);
      int struck = faults;
      while (awaitsAFault(struck)) {
        struck = awaitHealed();
        if (struck == run.request.schedule().size()) {
          break;
        }
      }
    } finally {
      run.filters.remove(duringFaults);
      scripts.run(held::releaseAll);
    }
  }

  /** One batch arrives as a fault strikes, one as a rebalance begins, and half as that ends. */
  private Predicate<Exchange> releasingDuringFaults(HeldInput held, int faults) {
    AtomicInteger seen = new AtomicInteger(faults);
    return exchange -> {
      int struck = run.recorder.struck();
      boolean hasJustStruck = seen.getAndSet(struck) < struck;
      if (struck > faults
          && exchange.actions().stream().anyMatch(each -> each.kind() == Action.Kind.JOIN)) {
        held.releaseHalf();
      } else if (hasJustStruck || (struck > faults && exchange.isNewsOfARebalance())) {
        held.releaseOne();
      }
      return false;
    };
  }

  /** Returns whether one struck before the application had finished with what it was given. */
  private boolean awaitsAFault(int struck) {
    int quiet = 0;
    for (int second = 0; second < PAST_A_STREAMS_COMMIT_SECONDS; second++) {
      int work = run.recorder.work();
      if (scripts.until(() -> run.recorder.struck() > struck, SECOND_MILLIS)) {
        return true;
      }
      quiet = run.recorder.work() == work ? quiet + 1 : 0;
      if (quiet >= QUIET_SECONDS && !scripts.call(run.recorder::owesACommit)) {
        break;
      }
    }
    return false;
  }

  /** Returns how many faults have struck by then. */
  private int awaitHealed() {
    int struck;
    do {
      struck = scripts.call(run.recorder::struck);
      scripts.awaitLaterOnes();
      // The client has yet to act on the last answer that it got.
      scripts.pause(SECOND_MILLIS);
    } while (scripts.call(run.recorder::struck) > struck);
    return struck;
  }
}

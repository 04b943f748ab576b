package dev.embeddedbroker.junit.internal.worker;

import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.simulator.internal.Simulator;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/**
 * Skips time while a test runs, and not while its class is set up. A test that passes a limit takes
 * the worker with it, since nothing else is sure to end it.
 */
final class Watchdog implements TestExecutionListener {
  private final Parent parent;
  private final Limits limits;
  private final Set<String> searches;
  private final List<Thread> watchers = new ArrayList<>();

  Watchdog(Parent parent, Limits limits, Set<String> searches) {
    this.parent = parent;
    this.limits = limits;
    this.searches = searches;
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    if (!test.isTest()) {
      return;
    }
    Thread thread = Thread.currentThread();
    long simulatedEnd = System.nanoTime() + limits.simulated().toNanos();
    Thread simulated =
        new Thread(
            () -> {
              if (outlasts(System::nanoTime, simulatedEnd)) {
                end(
                    thread,
                    true,
                    "The test did not end within "
                        + limits.simulated().toHours()
                        + " h of simulated time, so something waits or retries for ever."
                        + " If it needs longer, set embeddedbroker.worker.hours.");
              }
            },
            "embedded-broker-watchdog");
    simulated.setDaemon(true);
    watchers.add(simulated);
    limits
        .real(test, EventSender.isRun(test, searches))
        .ifPresent(
            limit -> {
              long realEnd = Simulator.realNanos() + limit.toNanos();
              watchers.add(
                  Simulator.realTimeThread(
                      "watchdog",
                      () -> {
                        if (outlasts(Simulator::realNanos, realEnd)) {
                          end(
                              thread,
                              false,
                              "The test timed out after "
                                  + Words.duration(limit)
                                  + " of real time.");
                        }
                      }));
            });
    watchers.forEach(Thread::start);
    Simulator.setSkipping(true);
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    Simulator.setSkipping(false);
    watchers.forEach(Thread::interrupt);
    watchers.clear();
  }

  private static boolean outlasts(LongSupplier clock, long end) {
    while (!Thread.currentThread().isInterrupted()) {
      if (clock.getAsLong() >= end) {
        return true;
      }
      LockSupport.parkNanos(end - clock.getAsLong());
    }
    return false;
  }

  private void end(Thread test, boolean simulated, String message) {
    Simulator.setSkipping(false);
    TimeoutException failure =
        new TimeoutException(message + " The stack shows where its thread stood.");
    failure.setStackTrace(test.getStackTrace());
    parent.leave(new Message.Lost(new Thrown(failure), simulated));
  }
}

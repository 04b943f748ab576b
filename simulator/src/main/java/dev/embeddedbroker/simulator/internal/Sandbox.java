package dev.embeddedbroker.simulator.internal;

import dev.embeddedbroker.simulator.internal.boot.Blocking;
import dev.embeddedbroker.simulator.internal.boot.Clock;
import dev.embeddedbroker.simulator.internal.boot.Delay;
import dev.embeddedbroker.simulator.internal.boot.Instance;
import dev.embeddedbroker.simulator.internal.boot.Stops;
import dev.embeddedbroker.simulator.internal.boot.Tasks;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One instance of an application. The threads, tasks and sockets that its code creates are its own,
 * so it can be frozen or crashed as a process can.
 */
public final class Sandbox {
  private static final long LOOK_NANOS = 50_000;
  // Its threads first get the chance to stop where they leave no shared object half changed.
  private static final long TO_STOP_CLEANLY_NANOS = 200_000_000;
  private static final long TO_STOP_NANOS = TimeUnit.SECONDS.toNanos(60);

  final AtomicInteger statements = new AtomicInteger();
  private final String name;
  private final Instance instance = new Instance(this);
  private final Resources resources = new Resources(instance);
  private final Set<CompletableFuture<?>> calls = ConcurrentHashMap.newKeySet();
  private final ReentrantLock changing = new ReentrantLock();
  private volatile OutsideStep.Listener listener = (step, after) -> false;

  Sandbox(String name) {
    this.name = name;
  }

  /** The instance that the calling thread works for. */
  public static Optional<Sandbox> current() {
    return Simulator.isInstalled()
        ? Optional.ofNullable(Instance.current()).map(own -> (Sandbox) own.handle)
        : Optional.empty();
  }

  /**
   * Stops the calling thread here if its instance has been frozen or crashed. No thread stops
   * inside our own code by itself, so call this after blocking there.
   */
  public static void checkpoint() {
    if (Simulator.isInstalled()) {
      Stops.stopHere();
    }
  }

  /** Runs the code on a new thread of this instance. A crash cancels the result. */
  public <T extends @Nullable Object> CompletableFuture<T> call(Callable<T> code) {
    CompletableFuture<T> result = new CompletableFuture<>();
    calls.add(result);
    Thread thread = new Thread(() -> complete(result, code), "embedded-broker-" + name);
    thread.setDaemon(true);
    thread.start();
    return result;
  }

  public boolean isCrashed() {
    return instance.phase() == Instance.Phase.CRASHED;
  }

  /** Whether a database has yet to answer one of its statements. */
  public boolean isInAStatement() {
    return statements.get() > 0;
  }

  public void onStep(OutsideStep.Listener chosen) {
    listener = chosen;
  }

  /** Returns once none of its code runs. Its sockets stay open. */
  public void freeze() {
    change(this::stop);
  }

  public void thaw() {
    change(() -> Stops.enter(instance, Instance.Phase.ALIVE));
  }

  /** Its next poll that has records returns once that time has passed. Time must be simulated. */
  public void delayPoll(Duration length) {
    Delay.ofAPoll(instance, length.toNanos());
  }

  /** The thread that passes that stop point from now on stands still until that time has passed. */
  public void delayThread(int hook, Duration length) {
    Delay.atHook(instance, hook, length.toNanos());
  }

  /** Returns once none of its code can run again, and all that a process would lose is freed. */
  public void crash() {
    change(
        () -> {
          stop();
          List<Object> held = instance.resources();
          Stops.enter(instance, Instance.Phase.CRASHED);
          awaitStopped();
          resources.free(held);
          Stops.recount();
          calls.forEach(call -> call.cancel(false));
        });
  }

  /**
   * Call it when the test has ended. It closes the connections that a crashed instance had to a
   * database in this JVM, which kept that database from vanishing.
   */
  public void dispose() {
    resources.dispose();
  }

  public Map<String, List<StackTraceElement>> stacks() {
    Map<String, List<StackTraceElement>> stacks = new LinkedHashMap<>();
    instance
        .threads()
        .forEach(thread -> stacks.put(thread.getName(), List.of(thread.getStackTrace())));
    return stacks;
  }

  /** What its threads have thrown, and nothing caught. */
  public List<Throwable> failures() {
    return instance.failures();
  }

  @Override
  public String toString() {
    return name;
  }

  /** On a thread of this instance. Returns whether the step is to fail. */
  boolean takes(OutsideStep step, boolean after) {
    checkpoint();
    boolean fails = listener.fails(step, after);
    checkpoint();
    return fails;
  }

  /** As {@link #takes}, on any thread. It gives nothing if the instance has crashed. */
  Optional<Boolean> takesOnBehalf(OutsideStep step, boolean after) {
    AtomicReference<@Nullable Boolean> fails = new AtomicReference<>();
    Tasks.runFor(instance, () -> fails.set(takes(step, after)));
    return Optional.ofNullable(fails.get());
  }

  private <T extends @Nullable Object> void complete(
      CompletableFuture<T> result, Callable<T> code) {
    CompletableFuture<T> outcome = new CompletableFuture<>();
    Tasks.runFor(
        instance,
        () -> {
          try {
            outcome.complete(code.call());
          } catch (Exception | Error thrown) {
            outcome.completeExceptionally(thrown);
          }
        });
    // What waits on the result is not the instance's code, so it runs out here.
    if (isCrashed()) {
      change(() -> {});
      result.cancel(false);
    } else {
      outcome.whenComplete(
          (value, thrown) -> {
            if (thrown == null) {
              result.complete(value);
            } else {
              result.completeExceptionally(thrown);
            }
          });
    }
    calls.remove(result);
  }

  /** The caller may be a thread of this instance, which stops only afterwards. */
  private void change(Runnable change) {
    Tasks.runFor(
        null,
        () -> {
          changing.lock();
          try {
            if (!isCrashed()) {
              change.run();
            }
          } finally {
            changing.unlock();
          }
        });
    checkpoint();
  }

  private void stop() {
    if (instance.phase() == Instance.Phase.ALIVE) {
      Stops.enter(instance, Instance.Phase.STOPPING);
      awaitStopped(TO_STOP_CLEANLY_NANOS);
      Stops.enter(instance, Instance.Phase.FROZEN);
    }
    awaitStopped();
  }

  private void awaitStopped() {
    long began = Clock.realNanos();
    // A thread that stays in a native call, or at another's monitor, stops at its next hook.
    while (!awaitStopped(TO_STOP_CLEANLY_NANOS)) {
      Optional<Thread> busy =
          Stops.unsettled(instance).stream().filter(thread -> !isOutOfReach(thread)).findAny();
      if (busy.isEmpty()) {
        return;
      }
      if (Clock.realNanos() - began > TO_STOP_NANOS) {
        IllegalStateException stuck =
            new IllegalStateException(
                "The application cannot be stopped: its thread \""
                    + busy.get().getName()
                    + "\" runs on in a library and never blocks. This stack is that thread's.");
        stuck.setStackTrace(busy.get().getStackTrace());
        throw stuck;
      }
    }
  }

  private boolean awaitStopped(long nanos) {
    long began = Clock.realNanos();
    while (!Stops.unsettled(instance).isEmpty()) {
      if (Clock.realNanos() - began > nanos) {
        return false;
      }
      Blocking.pauseHoldingTheClock(Math.max(LOOK_NANOS, (Clock.realNanos() - began) / 10));
    }
    return true;
  }

  private static boolean isOutOfReach(Thread thread) {
    StackTraceElement[] before = thread.getStackTrace();
    boolean waits =
        thread.getState() != Thread.State.RUNNABLE
            || (before.length > 0 && before[0].isNativeMethod());
    Blocking.pauseHoldingTheClock(TO_STOP_CLEANLY_NANOS / 4);
    return waits && Arrays.equals(before, thread.getStackTrace());
  }
}

package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.BrokerClosedException;
import dev.embeddedbroker.internal.hooks.Hooks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the script of each fault on a thread of its own, and gives scripts and the test their ways
 * to wait. Every wait has an end, since a faulty application may never do what is waited for.
 */
final class Scripts {
  private static final long LOOK_MILLIS = 1000;

  private final Hooks hooks;
  // In the order in which they began.
  private final List<Thread> running = new CopyOnWriteArrayList<>();
  private final List<Waiter> waiters = new ArrayList<>();
  private final CountDownLatch hurry = new CountDownLatch(1);
  private final AtomicInteger begun = new AtomicInteger();
  private volatile long begunAt;
  private volatile long endedAt;
  private volatile @Nullable Throwable bug;

  private record Waiter(BooleanSupplier condition, CountDownLatch done) {}

  Scripts(Hooks hooks) {
    this.hooks = hooks;
  }

  void start(Runnable script) {
    Thread thread = daemon("fault", () -> play(script));
    running.add(thread);
    begunAt = System.nanoTime();
    begun.incrementAndGet();
    thread.start();
  }

  static Thread daemon(String job, Runnable work) {
    Thread thread = new Thread(work, "embedded-broker-" + job);
    thread.setDaemon(true);
    return thread;
  }

  int begun() {
    return begun.get();
  }

  boolean anyRuns() {
    return !running.isEmpty();
  }

  boolean othersRun() {
    return running.stream().anyMatch(thread -> thread != Thread.currentThread());
  }

  Duration sinceLastBegan() {
    return Duration.ofNanos(System.nanoTime() - begunAt);
  }

  /** Zero while one runs. */
  Duration sinceLastEnded() {
    return anyRuns() ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - endedAt);
  }

  /** What a script threw that it should not have. */
  Optional<Throwable> bug() {
    return Optional.ofNullable(bug);
  }

  void awaitAll() {
    while (anyRuns()) {
      running.forEach(Scripts::join);
    }
  }

  /** Waits for the scripts that began after the caller's, so that no two wait for each other. */
  void awaitLaterOnes() {
    List<Thread> later;
    do {
      later = running.stream().dropWhile(each -> each != Thread.currentThread()).skip(1).toList();
      later.forEach(Scripts::join);
    } while (!later.isEmpty());
  }

  /** Ends each wait of a script, now and from now on. */
  void hurry() {
    hurry.countDown();
    run(() -> waiters.forEach(waiter -> waiter.done.countDown()));
  }

  boolean isHurried() {
    return hurry.getCount() == 0;
  }

  /** On the broker's thread. */
  void run(Runnable work) {
    hooks.call(
        () -> {
          work.run();
          changed();
          return true;
        });
  }

  <T> T call(Supplier<T> work) {
    return hooks.call(work);
  }

  void pause(long millis) {
    await(hurry, millis);
  }

  /** Tests the condition on the broker's thread, after each request. Returns whether it held. */
  boolean until(BooleanSupplier condition, long longestMillis) {
    Waiter waiter = new Waiter(condition, new CountDownLatch(1));
    if (hooks.call(() -> condition.getAsBoolean() || !waiters.add(waiter))) {
      return true;
    }
    // A timer of the broker may make it true, with no request.
    for (long left = longestMillis;
        left > 0 && !isHurried() && waiter.done.getCount() > 0;
        left -= LOOK_MILLIS) {
      if (left < longestMillis) {
        run(() -> {});
      }
      await(waiter.done, Math.min(left, LOOK_MILLIS));
    }
    return hooks.call(
        () -> {
          waiters.remove(waiter);
          return condition.getAsBoolean();
        });
  }

  /** Call it on the broker's thread. An answer comes in the middle of other work, so it waits. */
  void changed() {
    if (!waiters.isEmpty()) {
      hooks.controls().schedule(this, 0, this::wakeWaiters);
    }
  }

  private void wakeWaiters() {
    for (Waiter waiter : waiters) {
      if (waiter.condition.getAsBoolean()) {
        waiter.done.countDown();
      }
    }
  }

  private void play(Runnable script) {
    try {
      script.run();
    } catch (BrokerClosedException | CancellationException endedByTheTest) {
      // The test has closed what the fault was about.
      endedAt = System.nanoTime();
    } catch (RuntimeException | Error unexpected) {
      bug = unexpected;
    } finally {
      endedAt = System.nanoTime();
      running.remove(Thread.currentThread());
    }
  }

  private static void join(Thread thread) {
    try {
      thread.join();
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private static void await(CountDownLatch latch, long millis) {
    try {
      latch.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private static AssertionError interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new AssertionError("Interrupted while a fault of the search played out", cause);
  }
}

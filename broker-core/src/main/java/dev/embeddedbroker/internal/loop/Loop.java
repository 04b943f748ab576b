package dev.embeddedbroker.internal.loop;

import dev.embeddedbroker.BrokerClosedException;
import dev.embeddedbroker.internal.hooks.WaitHook;
import dev.embeddedbroker.internal.net.BrokerThread;
import dev.embeddedbroker.internal.net.Listener;
import dev.embeddedbroker.internal.protocol.Ids;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.time.Deadline;
import dev.embeddedbroker.internal.shared.time.Expiry;
import dev.embeddedbroker.internal.shared.time.SimulatedTime;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The way from a user's thread to the broker's: calls, waits, and the bugs that it met. */
public final class Loop implements Runnable {
  private static final long STOP_TIMEOUT_MILLIS = 10_000;
  // Some conditions come true by time alone, and a deadline must see the JVM run.
  // Where time is skipped, each look is what time costs.
  private static final long LONGEST_PAUSE_NANOS = SimulatedTime.IS_ON ? 500_000_000 : 25_000_000;

  public volatile WaitHook waits = WaitHook.NONE;

  private final BrokerSpec spec;
  private final List<Port> ports;
  private final Thread thread;
  private final CompletableFuture<Running> running = new CompletableFuture<>();
  private final Set<CompletableFuture<?>> openCalls = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean closed = new AtomicBoolean();
  private final AtomicReference<@Nullable Throwable> firstBug = new AtomicReference<>();
  private volatile @Nullable Wakeups wakeups;

  public Loop(BrokerSpec spec, List<Port> ports) {
    this.spec = spec;
    this.ports = ports;
    thread =
        new Thread(this, "embedded-broker-".concat(Integer.toString(ports.get(0).bound.port())));
    thread.setDaemon(true);
  }

  /** Returns at once: Netty and the parts load behind the bound ports, while the client does. */
  public void start() {
    thread.start();
  }

  @Override
  public void run() {
    try {
      Ids.seed(spec.seed());
      BrokerThread eventLoop = new BrokerThread();
      eventLoop.execute(() -> assemble(eventLoop));
      eventLoop.run();
    } catch (RuntimeException | Error bug) {
      keepBug(bug);
      running.completeExceptionally(bug);
    } finally {
      ports.forEach(Port::closeSocket);
      closed.set(true);
      // Netty neither runs nor rejects a task that is queued just as its loop ends.
      for (CompletableFuture<?> call : openCalls) {
        call.completeExceptionally(closedError());
      }
      changed();
    }
  }

  /** Reads the broker's state on its thread. What the query throws is thrown here. */
  public <T extends @Nullable Object> T call(Function<Assembly, T> query) {
    Running broker = join(running);
    CompletableFuture<T> result = new CompletableFuture<>();
    // Added before the check, so that either the check or the ending thread fails the call.
    openCalls.add(result);
    try {
      requireOpen();
      broker.thread.execute(
          () -> {
            try {
              // A call that lost the race with close() must open no port on a loop that is ending.
              requireOpen();
              result.complete(query.apply(broker.parts));
            } catch (RuntimeException | Error e) {
              result.completeExceptionally(e);
            }
          });
      return join(result);
    } catch (RejectedExecutionException e) {
      throw new BrokerClosedException(e);
    } finally {
      openCalls.remove(result);
    }
  }

  /** Changes the broker's state on its thread, and wakes those who wait on it. */
  public void change(Consumer<Assembly> change) {
    call(
        parts -> {
          change.accept(parts);
          changed();
          return true;
        });
  }

  /**
   * Waits until the probe gives a value. It runs on the broker's thread, again after each change to
   * the subject, as {@link Wakeups} names them.
   *
   * @param explanation says what the broker saw instead, for the AssertionError of a time-out
   */
  public <T> T await(
      Object subject,
      Duration timeout,
      Function<Assembly, Optional<T>> probe,
      Function<Assembly, String> explanation) {
    return await(subject, timeout, probe, Function.identity(), explanation);
  }

  /**
   * As above, with a second step that runs on the caller's thread, so it may hold a user's code.
   */
  public <S, T> T await(
      Object subject,
      Duration timeout,
      Function<Assembly, S> snapshot,
      Function<S, Optional<T>> judge,
      Function<Assembly, String> explanation) {
    return tryAwait(subject, timeout, snapshot, judge, explanation)
        .orElseThrow(() -> new AssertionError(Words.message(call(explanation)), firstBug.get()));
  }

  /** As above, but it gives nothing when the time runs out. */
  public <S, T> Optional<T> tryAwait(
      Object subject,
      Duration timeout,
      Function<Assembly, S> snapshot,
      Function<S, Optional<T>> judge,
      Function<Assembly, String> explanation) {
    return waits == WaitHook.NONE || timeout.isZero()
        ? poll(subject, new Deadline(timeout), snapshot, judge, explanation)
        : waits.around(
            timeout, left -> poll(subject, new Deadline(left), snapshot, judge, explanation));
  }

  private <S, T> Optional<T> poll(
      Object subject,
      Expiry deadline,
      Function<Assembly, S> snapshot,
      Function<S, Optional<T>> judge,
      Function<Assembly, String> explanation) {
    while (true) {
      boolean lastLook = deadline.hasPassed();
      // Taken before the look, so no change after the look is missed.
      CountDownLatch change = nextChange(subject);
      Optional<T> found = judge.apply(call(snapshot));
      if (found.isPresent() || lastLook) {
        return found;
      }
      pause(change, deadline.nanosLeft(), explanation);
    }
  }

  /** Returns after the next change, or after a moment. */
  public void pause() {
    pause(nextChange(Wakeups.ANYTHING), LONGEST_PAUSE_NANOS, parts -> "");
  }

  public void pauseWhateverHappens() {
    pause(new CountDownLatch(1), LONGEST_PAUSE_NANOS, parts -> "");
  }

  /**
   * Returns once the broker has served what clients have written to their sockets, closes included.
   */
  public void readPendingInput() {
    change(parts -> List.copyOf(parts.listeners.values()).forEach(Listener::readPending));
    if (poll(
            Wakeups.ANYTHING,
            new Deadline(Duration.ofMillis(STOP_TIMEOUT_MILLIS)),
            Assembly::hasClosingConnections,
            closing -> closing ? Optional.empty() : Optional.of(true),
            parts -> "")
        .isEmpty()) {
      throw new AssertionError("A connection of the broker does not finish closing");
    }
  }

  public BrokerSpec spec() {
    return spec;
  }

  /** Threads that were made after the broker have a higher id. */
  public long threadId() {
    return thread.getId();
  }

  public Duration defaultTimeout() {
    return spec.timeout();
  }

  private CountDownLatch nextChange(Object subject) {
    join(running);
    return Objects.requireNonNull(wakeups).next(subject);
  }

  private void pause(CountDownLatch change, long nanos, Function<Assembly, String> explanation) {
    try {
      change.await(Math.min(nanos, LONGEST_PAUSE_NANOS), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(Words.message("Interrupted while waiting. " + call(explanation)), e);
    }
  }

  /** Called on the broker's thread after anything that may have changed its state. */
  public void changed() {
    Wakeups waiting = wakeups;
    if (waiting != null) {
      waiting.changed();
    }
  }

  public void keepBug(Throwable bug) {
    firstBug.compareAndSet(null, bug);
  }

  public boolean isClosed() {
    return closed.get();
  }

  public void close() {
    if (closed.compareAndSet(false, true)) {
      running.thenAccept(broker -> broker.thread.stop());
    }
    // Loading can take seconds in a fresh JVM on a busy machine, and is no failure to stop.
    running.exceptionally(keptAsBug -> null).join();
    awaitThread();
    throwKeptBug();
  }

  /** Each bug is thrown once, so that it fails one test and not all that share the broker. */
  public void throwKeptBug() {
    Throwable bug = firstBug.getAndSet(null);
    if (bug != null) {
      throw new IllegalStateException("The embedded broker met a bug of its own: " + bug, bug);
    }
  }

  private void assemble(BrokerThread eventLoop) {
    try {
      Assembly parts =
          new Assembly(
              spec,
              Assembly.nodes(spec, ports),
              new LoopTime(eventLoop, this).brokerTime(),
              this::keepBug,
              this::changed);
      Wakeups waiting = new Wakeups();
      parts.domain.cluster().addListener(waiting);
      parts.journal.addListener(waiting);
      wakeups = waiting;
      parts.open(eventLoop, ports);
      running.complete(new Running(eventLoop, parts));
    } catch (RuntimeException | Error bug) {
      keepBug(bug);
      running.completeExceptionally(bug);
      eventLoop.stop();
    }
  }

  // A test that was interrupted must still get its ports back.
  private void awaitThread() {
    boolean interrupted = false;
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(STOP_TIMEOUT_MILLIS);
    while (thread.isAlive() && deadline - System.nanoTime() > 0) {
      try {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (thread.isAlive()) {
      throw new IllegalStateException(
          "The broker did not stop; its thread is at " + Arrays.toString(thread.getStackTrace()));
    }
  }

  private void requireOpen() {
    if (closed.get()) {
      throw closedError();
    }
  }

  private IllegalStateException closedError() {
    return new BrokerClosedException(firstBug.get());
  }

  private static <T extends @Nullable Object> T join(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Refusal refusal) {
        throw new IllegalArgumentException(refusal.messageOrStock(), e);
      }
      if (e.getCause() instanceof RuntimeException cause) {
        // The user needs the line of their own call, not that of the broker's thread.
        throw withCallerStack(cause);
      }
      throw e;
    }
  }

  private static RuntimeException withCallerStack(RuntimeException thrown) {
    if (thrown instanceof IllegalArgumentException || thrown instanceof IllegalStateException) {
      thrown.fillInStackTrace();
    }
    return thrown;
  }

  private record Running(BrokerThread thread, Assembly parts) {}
}

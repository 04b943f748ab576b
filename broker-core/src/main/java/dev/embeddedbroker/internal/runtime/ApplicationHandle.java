package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.Application;
import dev.embeddedbroker.internal.trial.Instance;
import dev.embeddedbroker.internal.wait.Uninterrupted;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The embedded {@link Application}. Its lock keeps one start or close together. */
final class ApplicationHandle implements Application {
  // A start that a crash has caught waits for an answer that never comes.
  private static final long CAUGHT_START_MILLIS = 500;

  // Time for the old instance to stop what it does in memory.
  private static final long LAST_BREATH_MILLIS = 30;
  private static final long CLOSING_MILLIS = 10_000;

  private final Applications applications;
  private final Loop loop;
  private final Function<Map<String, Object>, ? extends AutoCloseable> starter;
  private final ReentrantLock lock = new ReentrantLock();
  private @Nullable InstanceHandle current;
  private boolean closed;

  ApplicationHandle(
      Applications applications,
      Loop loop,
      Function<Map<String, Object>, ? extends AutoCloseable> starter) {
    this.applications = applications;
    this.loop = loop;
    this.starter = Objects.requireNonNull(starter, "The function that starts the application");
  }

  @Override
  public void crash() {
    loop.pace.settle();
    locked(
        () -> {
          InstanceHandle running = current;
          if (running != null) {
            loop.change(parts -> running.state.crash());
            running.closeInBackground();
          }
        });
  }

  @Override
  public void restart() {
    loop.pace.settle();
    locked(
        () -> {
          if (closed) {
            throw new IllegalStateException("The application has been closed");
          }
          InstanceHandle old = current;
          if (old != null && loop.call(parts -> old.state.isRunning())) {
            current = null;
            old.close();
            start();
          } else if (old != null) {
            loop.change(parts -> parts.instances().timeOut(old.state, true));
            startAfter(old);
          } else {
            start();
          }
        });
  }

  @Override
  public void close() {
    Uninterrupted.run(
        () -> {
          if (!loop.isClosed()) {
            loop.pace.settle();
          }
          locked(
              () -> {
                closed = true;
                InstanceHandle last = current;
                current = null;
                applications.forget(this);
                if (last != null) {
                  last.close();
                }
              });
        });
  }

  /** For a fault search, on the broker's thread. */
  CompletableFuture<Instance> replace(InstanceHandle old) {
    CompletableFuture<Instance> successor = new CompletableFuture<>();
    InstanceHandle.inBackground(
        "restart",
        () -> {
          try {
            if (!lock.tryLock(CAUGHT_START_MILLIS, TimeUnit.MILLISECONDS)) {
              loop.change(parts -> parts.instances().refuse(old.state));
              lock.lock();
            }
            try {
              if (closed || current != old) {
                throw new IllegalStateException(
                    "the test closed or restarted the application meanwhile");
              }
              successor.complete(startAfter(old));
            } finally {
              lock.unlock();
            }
          } catch (InterruptedException | RuntimeException | Error e) {
            successor.completeExceptionally(e);
          }
        });
    return successor;
  }

  private Instance startAfter(InstanceHandle old) {
    old.awaitClosed(LAST_BREATH_MILLIS);
    try {
      return start();
    } catch (RuntimeException first) {
      // A real crash frees ports and the locks on files, which here only closing does.
      loop.change(
          parts -> {
            old.state.crash();
            parts.instances().refuse(old.state);
          });
      old.closeInBackground();
      old.awaitClosed(CLOSING_MILLIS);
      return start();
    }
  }

  private Instance start() {
    InstanceHandle next = applications.newInstance(this);
    current = next;
    try {
      next.start(starter);
    } catch (RuntimeException | Error e) {
      // If a crash has caught it, that is why it failed, and its successor is on the way.
      if (loop.call(parts -> next.state.isRunning())) {
        current = null;
        next.close();
        throw e;
      }
    }
    return next.state;
  }

  private void locked(Runnable action) {
    lock.lock();
    try {
      action.run();
    } finally {
      lock.unlock();
    }
  }
}

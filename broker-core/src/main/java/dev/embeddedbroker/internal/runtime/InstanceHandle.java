package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.internal.trial.Instance;
import dev.embeddedbroker.internal.wait.Closeables;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;

/** One instance of an application, with its ports and the user's object. */
final class InstanceHandle implements Instance.Owner {
  final Instance state = new Instance(this);
  final ListenerHandle listener;
  final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private final CompletableFuture<Optional<AutoCloseable>> started = new CompletableFuture<>();
  private final AtomicBoolean closing = new AtomicBoolean();
  private final Applications applications;
  private final ApplicationHandle application;

  InstanceHandle(
      Applications applications, ApplicationHandle application, ListenerHandle listener) {
    this.applications = applications;
    this.application = application;
    this.listener = listener;
  }

  void start(Function<Map<String, Object>, ? extends AutoCloseable> starter) {
    try {
      AutoCloseable running =
          applications.asSeenBy(listener, () -> starter.apply(listener.clientConfig()));
      started.complete(
          Optional.of(
              Objects.requireNonNull(
                  running, "The function that starts the application returned null")));
    } finally {
      started.complete(Optional.empty());
    }
  }

  /** Closes it on this thread, unless it has crashed. */
  void close() {
    if (applications.beginClosing(this) && closing.compareAndSet(false, true)) {
      try {
        Closeables.closeApplication(started.join());
      } finally {
        closed.complete(true);
        applications.retire(this);
      }
    }
  }

  @Override
  public void closeInBackground() {
    if (closing.compareAndSet(false, true)) {
      inBackground(
          "crashed",
          () -> {
            try {
              Closeables.closeApplication(started.join());
            } catch (RuntimeException | AssertionError unheard) {
              // A process that has crashed reports nothing.
              closed.complete(false);
            } finally {
              closed.complete(true);
            }
          });
    }
  }

  @Override
  public CompletableFuture<Instance> replace() {
    return application.replace(this);
  }

  @Override
  public boolean isCalledIn(StackTraceElement[] stack) {
    return started
        .getNow(Optional.empty())
        .map(running -> running.getClass().getName())
        .filter(
            name ->
                Stream.of(stack)
                    .anyMatch(
                        frame ->
                            frame.getClassName().equals(name)
                                && !frame.getMethodName().equals("close")))
        .isPresent();
  }

  void awaitClosed(long millis) {
    closed.copy().completeOnTimeout(false, millis, TimeUnit.MILLISECONDS).join();
  }

  static void inBackground(String job, Runnable work) {
    Thread thread = new Thread(work, "embedded-broker-" + job);
    thread.setDaemon(true);
    thread.start();
  }
}

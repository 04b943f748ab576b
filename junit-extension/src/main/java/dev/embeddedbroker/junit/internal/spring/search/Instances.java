package dev.embeddedbroker.junit.internal.spring.search;

import dev.embeddedbroker.internal.hooks.OutsideWork;
import dev.embeddedbroker.internal.shared.time.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The instances of one application. The newest takes the test's calls, as after a deployment. */
final class Instances implements OutsideWork {
  private static final Duration LONGEST_START = Duration.ofMinutes(3);
  // A crash tells nobody.
  private static final long LOOK_MILLIS = 100;

  private final List<ContextInstance> begun = new ArrayList<>();
  private final Duration timeout;
  private volatile Consumer<ContextInstance> onTakeover = instance -> {};

  Instances(Duration timeout) {
    this.timeout = timeout;
  }

  synchronized void add(ContextInstance instance) {
    begun.add(instance);
  }

  void remove(ContextInstance instance) {
    synchronized (this) {
      begun.remove(instance);
    }
    // One that ran beside an older instance leaves the test's calls to that again.
    newest().filter(ContextInstance::hasStarted).ifPresent(onTakeover);
    synchronized (this) {
      notifyAll();
    }
  }

  void whenOneTakesOver(Consumer<ContextInstance> listener) {
    onTakeover = listener;
  }

  void started(ContextInstance instance) {
    onTakeover.accept(instance);
    synchronized (this) {
      notifyAll();
    }
  }

  synchronized List<ContextInstance> live() {
    begun.removeIf(ContextInstance::hasCrashed);
    return begun.stream().filter(ContextInstance::hasStarted).toList();
  }

  /**
   * Waits for one that is starting, since those before it may be frozen.
   *
   * @throws IllegalStateException if none comes
   */
  synchronized ContextInstance await() {
    Deadline forASuccessor = new Deadline(timeout);
    Deadline forItsStart = new Deadline(LONGEST_START);
    while (true) {
      Optional<ContextInstance> newest = newest();
      if (newest.filter(ContextInstance::hasStarted).isPresent()) {
        return newest.get();
      }
      if ((newest.isEmpty() ? forASuccessor : forItsStart).hasPassed()) {
        throw new IllegalStateException("No instance of the application is running");
      }
      try {
        wait(LOOK_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException("Interrupted while the application was starting", e);
      }
    }
  }

  @Override
  public List<String> unfinished(long sinceNanos) {
    return unfinished(sinceNanos, sinceNanos, sinceNanos, false);
  }

  @Override
  public List<String> unfinished(
      long beganNanos, long sinceNanos, long wroteNanos, boolean lastLook) {
    return newest()
        .filter(ContextInstance::hasStarted)
        .map(instance -> instance.work().unfinished(beganNanos, sinceNanos, wroteNanos, lastLook))
        .orElse(List.of());
  }

  private synchronized Optional<ContextInstance> newest() {
    begun.removeIf(ContextInstance::hasCrashed);
    return begun.isEmpty() ? Optional.empty() : Optional.of(begun.get(begun.size() - 1));
  }
}

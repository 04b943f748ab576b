package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.internal.hooks.Instance;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.schedule.Strike;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Makes a step of each round of input that the test sends to a running application. The test's
 * waits are held until all has healed, so no other fault can last while its next round comes.
 */
final class Sends {
  // The test has waited in a way of its own.
  private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final RunState run;
  private final Striker striker;
  private boolean hasSent;
  private boolean hasWaited;
  private long sentAt;

  Sends(RunState run, Striker striker) {
    this.run = run;
    this.striker = striker;
  }

  synchronized void testWaits() {
    hasWaited = true;
  }

  /** Returns once the fault that is due is under way. */
  void before(String topic) {
    if (beginsARound()) {
      CompletableFuture<Boolean> mayGoOn = new CompletableFuture<>();
      Instance instance = run.newestInstance().orElse(null);
      Runnable goOn = () -> mayGoOn.complete(true);
      run.scripts.run(
          () -> {
            if (!isStruck(topic, instance, goOn)) {
              goOn.run();
            }
          });
      mayGoOn.join();
    }
    noteASend();
  }

  private synchronized boolean beginsARound() {
    return hasWaited || (hasSent && System.nanoTime() - sentAt >= PAUSE_NANOS);
  }

  private synchronized void noteASend() {
    hasWaited = false;
    hasSent = true;
    sentAt = System.nanoTime();
  }

  private boolean isStruck(String topic, @Nullable Instance instance, Runnable goOn) {
    if (!run.controls().isConnected(instance)) {
      return false;
    }
    Recorder.Entry entry = run.recorder.add(StepKind.SEND, topic, 1, instance, Set.of(), List.of());
    entry.outcome = "";
    Optional<Strike> due = striker.count(StepKind.SEND, topic, 1);
    return due.isPresent()
        && striker.strike(new Target(due.get(), instance, null, null, goOn, goOn), entry);
  }
}

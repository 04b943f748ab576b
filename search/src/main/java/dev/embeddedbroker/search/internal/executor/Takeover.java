package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.BrokerClosedException;
import dev.embeddedbroker.internal.hooks.Instance;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.search.internal.trace.Failure;
import dev.embeddedbroker.search.internal.trace.InstanceEvent;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/** Puts a new instance in the place of an old one, or beside it. */
final class Takeover {
  private static final Duration LONGEST_START = Duration.ofMinutes(2);
  private static final int MOST_STARTS = 4;
  // One that only writes may have nothing left to write, and need never connect.
  private static final long FIRST_REQUEST_MILLIS = 1000;

  private final RunState run;
  private final Scripts scripts;
  private final Instance old;
  private final boolean reads;
  private final List<String> groupIds;

  /** On the broker's thread. */
  Takeover(RunState run, Instance old) {
    this.run = run;
    this.scripts = run.scripts;
    this.old = old;
    this.groupIds = run.groupIdsOf(old);
    this.reads = run.recorder.of(old).fetches > 0;
  }

  void crash(InstanceEvent.Kind kind) {
    old.crash();
    scripts.run(() -> run.recorder.note(old, kind));
    old.timeOut();
  }

  /** An application that cannot start again has failed, whatever the test makes of that. */
  void replace() {
    for (int starts = 1; ; starts++) {
      int faults = scripts.begun();
      try {
        awaitInPlace(old.startAnother(LONGEST_START));
        return;
      } catch (CancellationException | BrokerClosedException notItsFailure) {
        throw notItsFailure;
      } catch (RuntimeException | Error thrown) {
        // Production starts it again, and a further fault may be why it failed.
        if (starts == MOST_STARTS || (faults == scripts.begun() && !scripts.othersRun())) {
          run.failure =
              Failure.of(
                  new AssertionError("The application could not start again: " + thrown, thrown));
          return;
        }
        scripts.pause(run.recoveryMillis() / MOST_STARTS);
      }
    }
  }

  /** Nothing if two instances cannot run in one place, which in production they need not. */
  Optional<Instance> startBeside() {
    try {
      Instance next = old.startAnother(LONGEST_START);
      awaitInPlace(next);
      return Optional.of(next);
    } catch (CancellationException | BrokerClosedException notItsFailure) {
      throw notItsFailure;
    } catch (RuntimeException | Error thrown) {
      run.impossible =
          "A second instance does not start beside the first: " + Words.line(thrown.toString());
      return Optional.empty();
    }
  }

  private void awaitInPlace(Instance next) {
    Activity activity = scripts.call(() -> run.recorder.of(next));
    boolean works = reads || !groupIds.isEmpty();
    scripts.until(
        () -> activity.requests > 0 || next.hasEnded(),
        works ? run.recoveryMillis() : FIRST_REQUEST_MILLIS);
    boolean alone = run.hooks.instances().stream().filter(Instance::isRunning).count() == 1;
    // Beside another instance, it may be given nothing to read.
    scripts.until(
        () ->
            next.hasEnded()
                || (run.isBackIn(groupIds, next) && (!reads || !alone || activity.fetches > 0)),
        run.recoveryMillis());
  }
}

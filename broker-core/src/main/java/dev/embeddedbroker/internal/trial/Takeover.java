package dev.embeddedbroker.internal.trial;

import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.schedule.Strike;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Writes the script of a fault in which a new instance takes over from the one that is struck. */
final class Takeover {
  // An automatic commit comes within this time, if one is to come.
  private static final long LONGEST_STALL_MILLIS = 6000;
  private static final long STOPPED_POLLING_MILLIS = 250;
  private static final long QUIET_MILLIS = 150;
  private static final long LONGEST_START_MILLIS = 120_000;
  private static final long LOOK_AT_TEST_MILLIS = 100;

  private final Trial trial;
  private final Hit hit;
  private final Instance old;
  private final Conduct before;
  private final Instances instances;
  private final Groups groups;
  private final List<String> groupIds = new ArrayList<>();
  private CompletableFuture<Instance> successor = new CompletableFuture<>();
  private long since;

  Takeover(Trial trial, Hit hit, Instance old) {
    this.trial = trial;
    this.hit = hit;
    this.old = old;
    this.before = hit.conduct();
    this.instances = trial.parts().instances();
    this.groups = trial.parts().domain().groups();
    this.since = trial.now();
  }

  Script write(Script script) {
    if (hit.strike().type() == Strike.Type.STALL_AND_CRASH) {
      int commits = before.commits;
      script.until(
          () ->
              before.commits > commits
                  || trial.now() - Math.max(since, before.fetchedAt) > STOPPED_POLLING_MILLIS,
          LONGEST_STALL_MILLIS);
    } else {
      // Now, so that nothing more of it passes before the script begins.
      old.freeze();
    }
    script.then(() -> before.groups(groups).forEach(group -> groupIds.add(group.id())));
    return hit.strike().type() == Strike.Type.ZOMBIE
        ? zombie(script)
        : replace(script.then(this::kill));
  }

  private Script zombie(Script script) {
    AtomicInteger joins = new AtomicInteger();
    return replace(script.then(() -> instances.timeOut(old, false)))
        .until(
            () -> trial.parts().hasSettled().getAsBoolean() && isQuiet(successorsConduct()),
            trial.recoveryMillis() / 3)
        .then(
            () -> {
              joins.set(before.joins);
              since = trial.now();
              hit.goOn().run();
              old.wake();
            })
        // Once it joins, it has learnt that it was gone, and is a member like any other.
        .until(
            () -> before.joins > joins.get() || trial.now() - since > 2 * QUIET_MILLIS,
            trial.recoveryMillis())
        .then(this::kill)
        .until(this::hasTakenOver, trial.recoveryMillis());
  }

  private Script replace(Script script) {
    return script
        .then(() -> successor = old.owner().replace())
        .until(() -> successor.isDone(), LONGEST_START_MILLIS)
        .then(
            () -> {
              if (!successor.isDone() || successor.isCompletedExceptionally()) {
                trial.spoil(
                    "a second instance did not start"
                        + successor.handle((none, thrown) -> ": " + thrown).getNow(""));
              }
              since = trial.now();
            })
        .until(this::hasTakenOver, trial.recoveryMillis())
        .pause(LOOK_AT_TEST_MILLIS)
        .then(() -> trial.spoilIfDeadAreCalled(trial.parts().test().getStackTrace()));
  }

  private void kill() {
    old.crash();
    instances.timeOut(old, true);
    old.owner().closeInBackground();
  }

  private boolean hasTakenOver() {
    Conduct next = successorsConduct();
    // One that only writes may have nothing left to write.
    return next == before
        || (before.fetches == 0 && groupIds.isEmpty()
            ? next.requests > 0 || trial.now() - since > trial.recoveryMillis() / 10
            : next.isStableIn(groupIds, groups) && (before.fetches == 0 || next.fetches > 0));
  }

  private boolean isQuiet(Conduct conduct) {
    return trial.now() - Math.max(since, conduct.steppedAt) > QUIET_MILLIS;
  }

  private Conduct successorsConduct() {
    return successor.isDone() && !successor.isCompletedExceptionally()
        ? trial.conductOf(successor.join())
        : before;
  }
}

package dev.embeddedbroker.internal.shared.wait;

import dev.embeddedbroker.internal.shared.time.Deadline;
import dev.embeddedbroker.internal.shared.wait.ThreadStack.Task;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/**
 * What the shared pools held before a consumer got records.
 *
 * @param timers those of Reactor that were due soon
 * @param whole false if some task had yet to begin, so that it will look like a newer one
 */
record OlderWork(Set<Task> tasks, long queued, long timers, boolean jdkTimer, boolean whole) {
  /** A pool whose threads are all taken never begins what is queued. */
  private static final Duration LONGEST_BEGINNING = Duration.ofMillis(100);

  private static final long PAUSE_NANOS = 200_000;

  /** Lets the tasks that have just been submitted begin, since only a stack tells them apart. */
  static OlderWork now(Duration timersDueWithin) {
    if (!new SharedPools().anyIsInUse()) {
      return new OlderWork(Set.of(), 0, 0, false, true);
    }
    Deadline beginning = new Deadline(LONGEST_BEGINNING);
    while (true) {
      SharedPools pools = new SharedPools();
      long queued = pools.queued();
      List<ThreadStack> stacks = ThreadStack.of(pools.threads());
      boolean whole = queued == 0 && stacks.stream().noneMatch(ThreadStack::isBeginning);
      if (whole || beginning.hasPassed()) {
        return new OlderWork(
            stacks.stream()
                .filter(ThreadStack::isAtWork)
                .map(ThreadStack::task)
                .collect(Collectors.toSet()),
            queued,
            pools.dueInReactorWithin(timersDueWithin.toNanos()),
            pools.jdkHasTimer(),
            whole);
      }
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }
}

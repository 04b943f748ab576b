package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.internal.schedule.TrialPlan;
import dev.embeddedbroker.internal.schedule.TrialResult;
import dev.embeddedbroker.internal.trial.Trial;
import dev.embeddedbroker.internal.wait.Deadline;
import dev.embeddedbroker.internal.wait.Expiry;
import dev.embeddedbroker.internal.wait.Idle;
import dev.embeddedbroker.internal.wait.Pace;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Runs a trial, and holds the test's waits until the faults have played out. That is a timing which
 * any slow test thread has, and it keeps a test from ending before the harm shows.
 */
final class TrialHandle implements Pace {
  private static final long QUIET_MILLIS = 40;
  private static final long PATIENT_QUIET_MILLIS = 1000;

  // For an application that is stuck, or never stops writing.
  private static final long LONGEST_SETTLING_MILLIS = 1500;
  private static final long PATIENT_SETTLING_MILLIS = 10_000;

  // A classic member hears of a rebalance within 3 s.
  private static final long REBALANCE_MILLIS = 3500;

  private final Loop loop;
  private final Idle idle;
  private final TrialPlan plan;
  private final Trial trial;
  private final AtomicLong longestSilence = new AtomicLong();
  private volatile boolean cutShort;

  private record Look(
      int struck, boolean healing, boolean rebalancing, boolean held, long silenceMillis) {}

  TrialHandle(Loop loop, Idle idle, TrialPlan plan, Set<String> testClientIds) {
    this.loop = loop;
    this.idle = idle;
    this.plan = plan;
    Thread test = Thread.currentThread();
    trial =
        loop.call(
            parts -> {
              BooleanSupplier settled =
                  () ->
                      parts.backlog().consumers().stream()
                          .allMatch(group -> group.polledOnMillis() > 0);
              Trial.Parts given =
                  new Trial.Parts(
                      parts.domain,
                      parts.apis,
                      parts.faults,
                      parts.instances(),
                      settled,
                      testClientIds,
                      test);
              return parts.behindJournal.insert(next -> new Trial(plan, given, next));
            });
    loop.pace = this;
  }

  TrialResult end(Optional<Throwable> failure) {
    loop.pace = Pace.USUAL;
    return loop.call(
        parts -> {
          parts.behindJournal.clear();
          return trial.end(failure, longestSilence.get(), cutShort);
        });
  }

  @Override
  public <T> Optional<T> await(Duration timeout, Function<Expiry, Optional<T>> attempt) {
    Expiry expiry = new Stretched(timeout);
    while (true) {
      if (attempt.apply(expiry).isEmpty()) {
        return Optional.empty();
      }
      settle();
      int struck = look().struck;
      Optional<T> found = attempt.apply(expiry);
      if (found.isEmpty() || look().struck == struck) {
        return found;
      }
    }
  }

  @Override
  public void settle() {
    long quiet = plan.isPatient() ? PATIENT_QUIET_MILLIS : QUIET_MILLIS;
    long longest = plan.isPatient() ? PATIENT_SETTLING_MILLIS : LONGEST_SETTLING_MILLIS;
    Deadline traffic = new Deadline(Duration.ofMillis(longest));
    while (true) {
      Look look = look();
      if (look.healing) {
        traffic = new Deadline(Duration.ofMillis(longest));
      } else if (look.held
          || traffic.hasPassed()
          || look.silenceMillis >= longest
          || (look.silenceMillis >= quiet && !look.rebalancing && idle.hasSettled())) {
        return;
      }
      loop.pause();
    }
  }

  @Override
  public boolean isHasty() {
    return plan.silenceMillis() > 0;
  }

  private Look look() {
    return loop.call(
        parts ->
            new Look(
                trial.struck(),
                trial.isHealing(),
                trial.isRebalancing(),
                parts.faults.holdsClientsUp(),
                trial.silenceMillis()));
  }

  /**
   * A time-out was chosen for a healthy cluster. After a fault, it starts anew once that has
   * healed.
   */
  private final class Stretched implements Expiry {
    private final Duration afterFault;
    private Deadline deadline;
    private boolean stretched;

    Stretched(Duration timeout) {
      deadline = new Deadline(timeout);
      afterFault = timeout.compareTo(loop.defaultTimeout()) > 0 ? timeout : loop.defaultTimeout();
    }

    @Override
    public long nanosLeft() {
      Look look = look();
      longestSilence.accumulateAndGet(look.silenceMillis, Math::max);
      if (look.healing || (look.struck > 0 && !stretched)) {
        stretched = true;
        deadline = new Deadline(afterFault);
      } else if (stretched
          && plan.silenceMillis() > 0
          && look.silenceMillis
              >= plan.silenceMillis() + (look.rebalancing ? REBALANCE_MILLIS : 0)) {
        cutShort = true;
        return 0;
      }
      return deadline.nanosLeft();
    }
  }
}

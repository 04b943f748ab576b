package dev.embeddedbroker.internal.application;

import dev.embeddedbroker.internal.hooks.Controls;
import dev.embeddedbroker.internal.hooks.Hooks;
import dev.embeddedbroker.internal.hooks.Instance;
import dev.embeddedbroker.internal.hooks.Observer;
import dev.embeddedbroker.internal.hooks.WaitHook;
import dev.embeddedbroker.internal.intercept.Interception;
import dev.embeddedbroker.internal.loop.Loop;
import dev.embeddedbroker.internal.shared.time.Deadline;
import dev.embeddedbroker.internal.shared.wait.Idle;
import dev.embeddedbroker.simulator.internal.Polling;
import dev.embeddedbroker.simulator.internal.Simulator;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The embedded {@link Hooks}. */
public final class HooksHandle implements Hooks {
  private final Loop loop;
  private final Idle idle;
  private final Applications applications;
  private final boolean reused;
  private final long outsideRequests = Simulator.outsideRequests();
  private volatile @Nullable Controls controls;
  private volatile boolean realTime;

  public HooksHandle(Loop loop, Idle idle, Applications applications, boolean reused) {
    this.reused = reused;
    this.loop = loop;
    this.idle = idle;
    this.applications = applications;
  }

  @Override
  public void attach(Observer observer, WaitHook waits, int instances, boolean listRecords) {
    applications.scaleTo(instances);
    loop.change(
        parts -> {
          Interception.Parts given =
              new Interception.Parts(
                  parts.domain, parts.apis, parts.faults, parts.positions, parts.gates());
          controls =
              parts.behindJournal.insert(
                  next -> new Interception(given, observer, listRecords, next));
          // What a fetch from before the run delivered would be neither seen nor struck.
          parts.domain.fetches().answerWaiting();
          parts.domain.shareFetches().answerWaiting();
        });
    applications.observeWith(observer);
    loop.waits = waits;
    Polling.precedeWith(waits::beforePolling);
  }

  @Override
  public void detach() {
    loop.waits = WaitHook.NONE;
    Polling.forgetListener();
    applications.observeWith(null);
    if (realTime) {
      Simulator.setSkipping(true);
    }
    loop.change(parts -> parts.behindJournal.clear());
    // Those that outlive the run are left as they are, since the next run may want as many.
    applications.wanted = 1;
    if (goesByAnotherClock()) {
      // Each run would be further ahead of it. Otherwise the date stays, as stored leases need.
      Simulator.resetDate();
    }
  }

  @Override
  public <T> T call(Supplier<T> work) {
    return loop.call(
        parts -> {
          T result = work.get();
          loop.changed();
          return result;
        });
  }

  @Override
  public Controls controls() {
    return Objects.requireNonNull(controls, "The hooks have not been attached");
  }

  @Override
  public List<Instance> instances() {
    return applications.live();
  }

  @Override
  public boolean isInAnInstance() {
    return applications.ofThisThread().isPresent();
  }

  @Override
  public boolean isReused() {
    return reused;
  }

  @Override
  public boolean skipsTime() {
    return Simulator.skipsTime() && !realTime;
  }

  @Override
  public void keepRealTime() {
    if (skipsTime()) {
      realTime = true;
      if (Simulator.wentByADatabasesClock()) {
        Simulator.resetDate();
      }
      Simulator.setSkipping(false);
    }
  }

  @Override
  public boolean hasUsedAnotherProcess() {
    return Simulator.outsideRequests() > outsideRequests;
  }

  @Override
  public boolean goesByAnotherClock() {
    return hasUsedAnotherProcess() && Simulator.wentByADatabasesClock();
  }

  @Override
  public long realNanos() {
    return Simulator.realNanos();
  }

  @Override
  public boolean awaitRest(Duration limit) {
    if (skipsTime()) {
      return idle.awaitRest(limit);
    }
    Deadline deadline = new Deadline(limit);
    while (!idle.hasSettled()) {
      if (deadline.hasPassed()) {
        return false;
      }
      loop.pause();
    }
    return true;
  }

  @Override
  public Duration defaultTimeout() {
    return loop.defaultTimeout();
  }
}

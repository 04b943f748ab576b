package dev.embeddedbroker.internal.hooks;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** The way into a broker for one run. Call these on any thread but the broker's. */
public interface Hooks {
  /**
   * Shows the observer all that the application does, until {@link #detach}.
   *
   * @param instances how many instances of each application run at once
   * @param listRecords whether actions are to name their records
   */
  void attach(Observer observer, WaitHook waits, int instances, boolean listRecords);

  void detach();

  /** Runs it on the broker's thread. */
  <T> T call(Supplier<T> work);

  /** Any thread may get them, and only the broker's may use them. */
  Controls controls();

  /** The instances that have been started, and have neither crashed nor been closed. */
  List<Instance> instances();

  /** Whether the calling thread works for an instance. */
  boolean isInAnInstance();

  /** Whether the broker has served an earlier test or run, whose topics it keeps. */
  boolean isReused();

  /** The clock that no skipping moves. */
  long realNanos();

  /** Whether idle time is skipped now. */
  boolean skipsTime();

  /** Skips no time until {@link #detach}. */
  void keepRealTime();

  /** Whether this JVM has asked something of another process, whose clock is the real one. */
  boolean hasUsedAnotherProcess();

  /** Whether that process is a database, and a statement has gone by its clock. */
  boolean goesByAnotherClock();

  /** Returns whether the application came to rest within the limit. */
  boolean awaitRest(Duration limit);

  /** The time-out of a wait that is given none. */
  Duration defaultTimeout();
}

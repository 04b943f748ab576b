package dev.embeddedbroker.simulator.internal.boot;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is known of one thread. Others change it only under {@link Members#LOCK}. */
final class Member {
  enum State {
    RUNNING,
    PARKED,
    SLEEPING,
    WAITING,
    SELECTING,
    POLLING,
    FROZEN,
    /** Waits until all the others are blocked. */
    SETTLING
  }

  final Thread thread;
  final boolean virtual;

  volatile State state = State.RUNNING;
  long deadline = Clock.NEVER;

  /** The monitor, selector or socket that it is blocked on. */
  @Nullable Object blocker;

  int socketEvents;

  /** Waiters on one monitor are notified in this order. */
  long blockedAsNumber;

  /** It has not come back from {@code Object.wait} yet, whatever its state. */
  boolean inWait;

  volatile boolean frozenInWait;
  // An unpark may have come before the thread was a member.
  boolean permit = true;
  long selectMillis;

  /** It has held the clock for long, since it last blocked. */
  volatile boolean endless;

  /** It is watched only while it runs an instance's task. */
  boolean guest;

  /** The instance that it works for now. */
  volatile @Nullable Instance instance;

  /** Those that it worked for before the tasks that it is inside, innermost last. */
  final List<@Nullable Instance> outerInstances = new ArrayList<>();

  /** The exclusive locks of {@code java.util.concurrent} that it took for an instance. */
  final List<Object> locks = new ArrayList<>();

  /** It is on its way out of a crashed instance's code, and what it throws is no failure. */
  boolean unwinding;

  /** It is in one of our hooks, or doing our work, and must not stop. */
  boolean shielded;

  @Nullable Object interruptedAt;

  /** When its timed wait ends, if that is one of the application's timers. */
  volatile @Nullable Alarm alarm;

  int waitsSinceItsTraffic;
  int idleTicks;
  int laps;
  long changesAtLastLap;
  long lapsBegan;

  Member(Thread thread, boolean virtual, @Nullable Instance instance) {
    this.thread = thread;
    this.virtual = virtual;
    this.instance = instance;
  }
}

package dev.embeddedbroker.simulator.internal.boot;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Stands in for the JDK's park, sleep and wait. For a thread that is not watched, it is them. */
public final class Blocking {
  // From this release on, a virtual thread leaves its carrier when it waits on a monitor.
  private static final boolean WAITS_UNMOUNT = Jdk.VERSION >= 24;

  private Blocking() {}

  public static void park(Object unsafe, boolean absolute, long time) {
    Member me = Members.carrier();
    if (me == null) {
      Jdk.park(absolute, absolute ? Clock.realDateOf(time) : time);
      return;
    }
    // A virtual thread that cannot leave its carrier has passed its own hooks already.
    boolean platform = me.thread == Thread.currentThread();
    if (platform && Stops.aroundPark()) {
      return;
    }
    long deadline =
        absolute
            ? Clock.afterMillis(Math.max(0, time - Clock.currentTimeMillis()))
            : time == 0 ? Clock.NEVER : Clock.after(Math.max(0, time));
    if (platform) {
      Alarms.set(deadline);
    }
    synchronized (Members.LOCK) {
      if (me.permit || me.thread.isInterrupted()) {
        me.permit = false;
        return;
      }
      Members.block(me, Member.State.PARKED, deadline, null);
    }
    doze(me, deadline);
    synchronized (Members.LOCK) {
      me.permit = false;
      Members.markRunning(me);
    }
    if (platform) {
      Stops.aroundPark();
    }
  }

  public static void unpark(Object unsafe, @Nullable Object thread) {
    if (thread == null) {
      return;
    }
    Member member = Members.of(thread);
    if (member != null) {
      synchronized (Members.LOCK) {
        member.permit = true;
        if (member.state == Member.State.PARKED) {
          Safeguard.handOver(member);
        }
      }
    }
    Jdk.unpark(thread);
  }

  /** In place of the native {@code Thread.sleep} of JDK 17. */
  public static void sleep(long millis) throws InterruptedException {
    if (millis < 0) {
      throw new IllegalArgumentException("timeout value is negative");
    }
    sleepNanos(TimeUnit.MILLISECONDS.toNanos(millis));
  }

  public static void sleepNanos(long nanos) throws InterruptedException {
    Member me = Members.carrier();
    long deadline = Clock.after(nanos);
    Alarms.set(deadline);
    try {
      do {
        Stops.point();
        if (Thread.interrupted()) {
          throw new InterruptedException("sleep interrupted");
        }
      } while (rest(me, deadline));
    } finally {
      if (me == null) {
        // The park may have used up a permit that was meant for a later one.
        Jdk.unpark(Thread.currentThread());
      }
    }
  }

  /** Lets real time pass, while the caller counts as running. */
  public static void pauseHoldingTheClock(long nanos) {
    boolean interrupted = Thread.interrupted();
    Jdk.park(false, nanos);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Blocks until the deadline or an interrupt. Returns false at once if the deadline has passed.
   */
  static boolean rest(@Nullable Member me, long deadline) {
    long left = deadline == Clock.NEVER ? Long.MAX_VALUE : deadline - Clock.nanoTime();
    if (left <= 0) {
      return false;
    }
    if (me == null) {
      Jdk.park(false, deadline == Clock.NEVER ? 0 : left);
    } else {
      blockAs(me, Member.State.SLEEPING, deadline);
    }
    return true;
  }

  static void blockAs(Member me, Member.State state, long deadline) {
    synchronized (Members.LOCK) {
      if (me.thread.isInterrupted()) {
        return;
      }
      Members.block(me, state, deadline, null);
    }
    doze(me, deadline);
    Members.resumed(me);
  }

  public static void wait(Object monitor) throws InterruptedException {
    wait(monitor, 0);
  }

  public static void wait(Object monitor, long millis, int nanos) throws InterruptedException {
    if (millis < 0 || nanos < 0 || nanos > 999_999) {
      monitor.wait(millis, nanos);
    } else {
      wait(monitor, nanos > 0 && millis < Long.MAX_VALUE ? millis + 1 : millis);
    }
  }

  public static void wait(Object monitor, long millis) throws InterruptedException {
    Member me = Members.carrier();
    if (me == null && Members.current() == null) {
      monitor.wait(millis);
      return;
    }
    Stops.pointIfCrashed();
    if (me == null
        || millis < 0
        || !Thread.holdsLock(monitor)
        || (WAITS_UNMOUNT && me.thread != Thread.currentThread())) {
      monitor.wait(millis);
    } else {
      long lasts = Laps.stretched(me, millis);
      long deadline = lasts == 0 ? Clock.NEVER : Clock.afterMillis(lasts);
      Alarms.set(deadline);
      waitUntil(me, monitor, deadline, lasts);
      // Frozen here, it leaves the monitor to the others.
      while (Stops.isFrozen()) {
        me.frozenInWait = true;
        try {
          waitUntil(me, monitor, Clock.NEVER, 0);
        } finally {
          me.frozenInWait = false;
        }
      }
    }
    Stops.point();
  }

  public static void notify(Object monitor) {
    Member first = null;
    if (Thread.holdsLock(monitor) && Members.anyWaitsOn(monitor)) {
      synchronized (Members.LOCK) {
        for (Member member : Members.ALL) {
          if (waitsOn(member, monitor)
              && !Stops.isStopped(member)
              && (first == null || member.blockedAsNumber < first.blockedAsNumber)) {
            first = member;
          }
        }
        if (first != null) {
          // The JVM would choose a waiter itself, and not tell us which.
          Members.wake(first);
        }
      }
    }
    if (first == null) {
      monitor.notify();
    }
  }

  public static void notifyAll(Object monitor) {
    monitor.notifyAll();
    if (Members.anyWaitsOn(monitor)) {
      synchronized (Members.LOCK) {
        markNotified(monitor);
      }
    }
  }

  /** Under the lock. */
  static void markNotified(Object monitor) {
    for (Member member : Members.ALL) {
      if (waitsOn(member, monitor)) {
        Safeguard.handOver(member);
      }
    }
  }

  static boolean waitsOn(Member member, Object monitor) {
    return member.state == Member.State.WAITING && member.blocker == monitor;
  }

  private static void waitUntil(Member me, Object monitor, long deadline, long millis)
      throws InterruptedException {
    synchronized (Members.LOCK) {
      // Nobody would tell us of the end of a thread that is not watched.
      boolean unseen =
          monitor instanceof Thread joined && joined.isAlive() && Members.of(joined) == null;
      if (me.frozenInWait && !Stops.mustFreeze(me)) {
        return;
      }
      if (!unseen && !Thread.currentThread().isInterrupted()) {
        Members.block(me, Member.State.WAITING, deadline, monitor);
        if (me.state == Member.State.RUNNING) {
          return;
        }
        me.inWait = true;
      }
    }
    try {
      monitor.wait(millis);
    } finally {
      Members.resumed(me);
    }
  }

  private static void doze(Member me, long deadline) {
    while (me.state != Member.State.RUNNING
        && !me.thread.isInterrupted()
        && !Safeguard.missedHandOver(me)) {
      long left = deadline == Clock.NEVER ? 0 : deadline - Clock.nanoTime();
      if (deadline != Clock.NEVER && left <= 0) {
        return;
      }
      Jdk.park(false, left);
    }
  }
}

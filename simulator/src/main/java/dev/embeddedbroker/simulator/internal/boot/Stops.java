package dev.embeddedbroker.simulator.internal.boot;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Stops the threads of an instance. A frozen thread blocks at its next hook. A crashed one throws
 * there, and again at each handler on its way out, so that it gives up its monitors and runs no
 * code.
 */
public final class Stops {
  private static final long FROZEN_LOOK_NANOS = 10_000_000;

  /** How many instances are not alive and still have a thread or are being stopped. */
  private static volatile int stopped;

  private static volatile int frozen;
  private static final List<Instance> STOPPED = new ArrayList<>();

  private Stops() {}

  /** In the application's own code, and around whatever blocks. */
  public static void point() {
    Delay.point();
    if (stopped != 0) {
      stopIfDue(Instance.Phase.STOPPING);
    }
  }

  /** In a library, whose objects others may share: a thread stops here only if it has to. */
  public static void libraryPoint() {
    Delay.point();
    if (stopped != 0) {
      stopIfDue(Instance.Phase.FROZEN);
    }
  }

  /** In code of ours that has made sure that the thread can stop here. */
  public static void stopHere() {
    Member me = stopped == 0 ? null : Members.current();
    if (me != null && isStopped(me) && !me.shielded) {
      stop(me);
    }
  }

  /** Before a call that blocks and lets go of a monitor, where a frozen thread had better be. */
  static void pointIfCrashed() {
    if (stopped != 0) {
      stopIfDue(Instance.Phase.CRASHED);
    }
  }

  /** Changes the phase, and wakes the threads that have to act on it. */
  public static void enter(Instance instance, Instance.Phase phase) {
    List<Thread> virtual = new ArrayList<>();
    synchronized (Members.LOCK) {
      instance.phase = phase;
      if (!STOPPED.contains(instance)) {
        STOPPED.add(instance);
      }
      recount();
      for (Member member : Members.ALL) {
        if (member.instance != instance
            || phase == Instance.Phase.STOPPING
            || phase == Instance.Phase.FROZEN) {
          continue;
        }
        if (member.virtual) {
          virtual.add(member.thread);
        } else if (phase == Instance.Phase.CRASHED
            || member.state == Member.State.FROZEN
            || member.frozenInWait) {
          Members.wake(member);
        }
      }
    }
    for (Thread thread : virtual) {
      if (phase == Instance.Phase.CRASHED) {
        thread.interrupt();
      } else {
        LockSupport.unpark(thread);
      }
    }
  }

  /** The threads of the instance that may still be running its code, but for the caller. */
  public static List<Thread> unsettled(Instance instance) {
    List<Thread> busy = new ArrayList<>();
    synchronized (Members.LOCK) {
      for (Member member : Members.ALL) {
        if (member.instance == instance && member.thread != Thread.currentThread()) {
          Members.nudgeAgain(member);
          if (member.virtual
              ? member.thread.getState() == Thread.State.RUNNABLE
              : member.state == Member.State.RUNNING && !Monitors.isStuck(member)) {
            busy.add(member.thread);
          }
        }
      }
    }
    return busy;
  }

  /** Lets hooks take their fast path again, if no stopped instance has a thread left. */
  public static void recount() {
    synchronized (Members.LOCK) {
      int notCrashed = 0;
      for (Iterator<Instance> all = STOPPED.iterator(); all.hasNext(); ) {
        Instance instance = all.next();
        if (instance.phase == Instance.Phase.ALIVE
            || (instance.phase == Instance.Phase.CRASHED && instance.threads().isEmpty())) {
          all.remove();
        } else if (instance.phase != Instance.Phase.CRASHED) {
          notCrashed++;
        }
      }
      stopped = STOPPED.size();
      frozen = notCrashed;
    }
  }

  /** A task of an instance is about to run, which may have crashed long ago. */
  static void taskBegins(Instance instance) {
    if (instance.phase == Instance.Phase.CRASHED) {
      synchronized (Members.LOCK) {
        if (!STOPPED.contains(instance)) {
          STOPPED.add(instance);
        }
        recount();
      }
    }
  }

  static boolean anyFrozen() {
    return frozen != 0;
  }

  static boolean isStopped(Member member) {
    Instance instance = member.instance;
    return instance != null && instance.phase != Instance.Phase.ALIVE;
  }

  /** Whether the calling thread is to freeze here. */
  static boolean isFrozen() {
    Member me = frozen == 0 ? null : Members.current();
    return me != null && mustFreeze(me) && isSafe(me);
  }

  /** Returns true if the park is to return at once. */
  public static boolean aroundPark() {
    Member me = stopped == 0 ? null : Members.current();
    if (me == null || !isStopped(me)) {
      return false;
    }
    Object blocker = LockSupport.getBlocker(me.thread);
    if (!Locks.hasQueue(blocker)) {
      point();
      return false;
    }
    // Others may queue behind it, so the JDK must take it out of the queue, as for an interrupt.
    if (hasCrashed(me) && me.interruptedAt != blocker && isSafe(me)) {
      me.interruptedAt = blocker;
      me.unwinding = true;
      me.thread.interrupt();
      return true;
    }
    return false;
  }

  private static void stopIfDue(Instance.Phase from) {
    Member me = Members.current();
    Instance instance = me == null ? null : me.instance;
    if (me != null && instance != null && instance.phase.compareTo(from) >= 0 && isSafe(me)) {
      stop(me);
    }
  }

  private static void stop(Member me) {
    me.shielded = true;
    try {
      freeze(me);
    } finally {
      me.shielded = false;
    }
    if (hasCrashed(me)) {
      me.unwinding = true;
      throw new Crashed();
    }
  }

  private static void freeze(Member me) {
    boolean interrupted = false;
    while (mustFreeze(me) && !Locks.isWanted(me)) {
      interrupted |= Thread.interrupted();
      if (me.virtual) {
        LockSupport.park();
        continue;
      }
      synchronized (Members.LOCK) {
        if (mustFreeze(me)) {
          Members.block(me, Member.State.FROZEN, Clock.NEVER, null);
        }
      }
      while (me.state == Member.State.FROZEN
          && (Members.watchesEveryThread() || !Locks.isWanted(me))) {
        interrupted |= Thread.interrupted();
        Jdk.park(false, Members.watchesEveryThread() ? 0 : FROZEN_LOOK_NANOS);
      }
      Members.resumed(me);
    }
    if (interrupted) {
      me.thread.interrupt();
    }
  }

  static boolean mustFreeze(Member me) {
    return isStopped(me) && !hasCrashed(me);
  }

  private static boolean hasCrashed(Member me) {
    Instance instance = me.instance;
    return instance != null && instance.phase == Instance.Phase.CRASHED;
  }

  private static boolean isSafe(Member me) {
    if (me.shielded) {
      return false;
    }
    me.shielded = true;
    try {
      return !Frames.isInSharedCode();
    } finally {
      me.shielded = false;
    }
  }
}

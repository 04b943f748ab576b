package dev.embeddedbroker.simulator.internal.boot;

import java.util.Collection;
import java.util.concurrent.locks.AbstractQueuedLongSynchronizer;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;

/** Keeps the locks of a stopped instance from blocking the test or another instance. */
public final class Locks {
  private Locks() {}

  /** The JDK has changed the owner of an exclusive lock, always on the owner's thread. */
  public static void ownerSet(Object lock, @Nullable Thread owner) {
    Member me = Members.current();
    if (me == null) {
      return;
    }
    if (owner == null) {
      me.locks.remove(lock);
    } else if (me.instance != null
        && lock.getClass().getName().startsWith("java.util.concurrent.locks.Reentrant")) {
      me.locks.add(lock);
    }
  }

  /**
   * Whether threads that park for this stand in a queue, where one that never leaves blocks all.
   */
  static boolean hasQueue(@Nullable Object blocker) {
    return blocker instanceof Condition
        || (blocker instanceof java.util.concurrent.locks.AbstractOwnableSynchronizer
            && !blocker.getClass().getName().startsWith("java.util.concurrent.CountDownLatch"));
  }

  /** Gives up what the {@code finally} blocks that did not run would have. */
  static void releaseIfUnwinding(Member me) {
    while (me.unwinding && !me.locks.isEmpty()) {
      Object lock = me.locks.get(me.locks.size() - 1);
      if (lock instanceof AbstractQueuedSynchronizer narrow) {
        narrow.release(1);
      } else {
        ((AbstractQueuedLongSynchronizer) lock).release(1);
      }
    }
  }

  /** Whether a frozen thread must run on, because an outsider waits for one of its locks. */
  static boolean isWanted(Member frozen) {
    return queuesAnOutsider(frozen) || Monitors.blocksAnOutsider(frozen);
  }

  /** Under the lock, with every thread blocked. Returns whether a frozen thread runs on. */
  static boolean lendAny() {
    if (Stops.anyFrozen()) {
      for (Member member : Members.ALL) {
        if (member.state == Member.State.FROZEN
            && (queuesAnOutsider(member)
                || (Members.running > 0 && Monitors.blocksAnOutsider(member)))) {
          Members.wake(member);
          return true;
        }
      }
    }
    return false;
  }

  private static boolean queuesAnOutsider(Member owner) {
    for (Object lock : owner.locks) {
      Collection<Thread> queued =
          lock instanceof AbstractQueuedSynchronizer narrow
              ? narrow.getQueuedThreads()
              : ((AbstractQueuedLongSynchronizer) lock).getQueuedThreads();
      for (Thread thread : queued) {
        Member waiter = Members.of(thread);
        if (waiter == null || waiter.instance != owner.instance) {
          return true;
        }
      }
    }
    return false;
  }
}

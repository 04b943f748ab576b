package dev.embeddedbroker.simulator.internal.boot;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import org.jspecify.annotations.Nullable;

/** Finds out who keeps a thread from entering a monitor, which no hook can see. */
final class Monitors {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static final int LONGEST_CHAIN = 8;

  static {
    // The first look at a blocked thread links code, which takes locks of the JDK. Their holders
    // may be waiting for our lock, so that must not happen under it.
    Visitor visitor = new Visitor();
    synchronized (visitor.door) {
      visitor.start();
      while (blockedInfo(visitor.getId()) == null) {
        Thread.yield();
      }
    }
  }

  private static final class Visitor extends Thread {
    final Object door = new Object();

    @Override
    public void run() {
      synchronized (door) {
        door.notifyAll();
      }
    }
  }

  private Monitors() {}

  /** Under the lock: whether it waits for a monitor that a blocked thread holds. */
  static boolean isStuck(Member member) {
    return isStuck(member, LONGEST_CHAIN);
  }

  /** Whether a thread that does not work for its instance waits for one of its monitors. */
  static boolean blocksAnOutsider(Member owner) {
    for (long id : THREADS.getAllThreadIds()) {
      ThreadInfo info = blockedInfo(id);
      if (info != null && info.getLockOwnerId() == owner.thread.getId() && !isOurs(info)) {
        Member waiter = withId(id);
        if (waiter == null || waiter.instance != owner.instance) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isStuck(Member member, int links) {
    ThreadInfo info = blockedInfo(member.thread.getId());
    Member owner = info == null || isOurs(info) ? null : withId(info.getLockOwnerId());
    if (info == null || owner == null || links == 0) {
      return false;
    }
    if (owner.virtual) {
      Thread.State state = owner.thread.getState();
      return state != Thread.State.RUNNABLE
          && state != Thread.State.BLOCKED
          && stillOwns(owner, member);
    }
    if (owner.state == Member.State.RUNNING) {
      return isStuck(owner, links - 1) && stillOwns(owner, member);
    }
    // One who has only just begun to wait on this monitor is about to let go of it.
    return owner.state != Member.State.WAITING
        || System.identityHashCode(owner.blocker) != info.getLockInfo().getIdentityHashCode();
  }

  private static boolean stillOwns(Member owner, Member waiter) {
    ThreadInfo info = blockedInfo(waiter.thread.getId());
    return info != null && info.getLockOwnerId() == owner.thread.getId();
  }

  private static boolean isOurs(ThreadInfo info) {
    return info.getLockInfo().getIdentityHashCode() == System.identityHashCode(Members.LOCK);
  }

  private static @Nullable ThreadInfo blockedInfo(long id) {
    ThreadInfo info = THREADS.getThreadInfo(id);
    return info != null
            && info.getThreadState() == Thread.State.BLOCKED
            && info.getLockInfo() != null
        ? info
        : null;
  }

  private static @Nullable Member withId(long id) {
    synchronized (Members.LOCK) {
      for (Member member : Members.ALL) {
        if (member.thread.getId() == id) {
          return member;
        }
      }
    }
    return null;
  }
}

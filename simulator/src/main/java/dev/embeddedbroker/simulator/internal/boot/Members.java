package dev.embeddedbroker.simulator.internal.boot;

import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads that are watched, and which of them run. Where time is skipped that is every thread,
 * and elsewhere only those that work for an instance.
 *
 * <p>A waker marks its target as running before it blocks itself. So when none runs, none is about
 * to, unless a socket wakes it.
 */
public final class Members {
  static final Object LOCK = new Object();
  static final List<Member> ALL = new ArrayList<>();

  private static final Map<Thread, Member> BY_THREAD = new ConcurrentHashMap<>();
  // These block where we cannot see it, and only pass on what the checks before a jump see anyway.
  private static final String[] RELAYS = {
    "VirtualThread-unblocker",
    "MasterPoller",
    "Read-Poller",
    "Write-Poller",
    "Read-Updater",
    "Write-Updater",
    "JFR "
  };

  /** The name of a thread of ours begins so if it keeps real time. */
  public static final String REAL_TIME = "embedded-broker-real-time-";

  private static volatile boolean everyThread;
  private static long blocks;

  /** Platform threads only: a virtual thread runs on one of them. */
  static int running;

  private Members() {}

  /** From now on the calling thread is watched, and each thread that starts. */
  public static void watchEveryThread() {
    Selecting.warmUp();
    everyThread = true;
    join(Thread.currentThread(), null);
  }

  public static boolean watchesEveryThread() {
    return everyThread;
  }

  static @Nullable Member current() {
    return BY_THREAD.get(Thread.currentThread());
  }

  /** The member that a blocking call blocks. */
  static @Nullable Member carrier() {
    return BY_THREAD.get(Jdk.carrier());
  }

  static @Nullable Member of(Object thread) {
    return BY_THREAD.get(thread);
  }

  /**
   * Needs only the monitor, which a waiter holds until it counts as one. So the JDK's own threads
   * do not take our lock inside theirs.
   */
  static boolean anyWaitsOn(Object monitor) {
    for (Member member : BY_THREAD.values()) {
      if (Blocking.waitsOn(member, monitor)) {
        return true;
      }
    }
    return false;
  }

  public static void starting(Thread thread) {
    Instance owner = servesAll(thread) ? null : Instance.ownerOfNew();
    if (owner != null || (everyThread && !isRelay(thread.getName()))) {
      join(thread, owner);
    }
  }

  public static void exiting(Thread thread) {
    Member member = of(thread);
    if (member != null) {
      Locks.releaseIfUnwinding(member);
      leave(member);
      if (member.unwinding) {
        // A library may keep the thread, and through what it last waited for, its whole instance.
        LockSupport.setCurrentBlocker(null);
        Stops.recount();
      }
    }
  }

  public static void interrupted(Thread thread) {
    Member member = of(thread);
    if (member != null && !member.virtual) {
      synchronized (LOCK) {
        // A socket's wait goes on, a selector has been woken, and a frozen thread stays so.
        Member.State state = member.state;
        if (state != Member.State.POLLING
            && state != Member.State.SELECTING
            && state != Member.State.FROZEN) {
          wake(member);
        }
      }
    }
  }

  static Member join(Thread thread, @Nullable Instance instance) {
    Member member =
        new Member(thread, thread.getClass().getName().equals("java.lang.VirtualThread"), instance);
    synchronized (LOCK) {
      Member known = BY_THREAD.putIfAbsent(thread, member);
      if (known != null) {
        return known;
      }
      ALL.add(member);
      running += member.virtual ? 0 : 1;
    }
    return member;
  }

  static void leave(Member member) {
    synchronized (LOCK) {
      // The JVM itself notifies those who join a thread.
      Blocking.markNotified(member.thread);
      BY_THREAD.remove(member.thread);
      ALL.remove(member);
      running -= member.virtual ? 0 : 1;
      Skipper.tryJump();
    }
  }

  /** Under the lock. The last thread to block moves the clock, and so may be running again. */
  static void block(Member member, Member.State state, long deadline, @Nullable Object blocker) {
    member.endless = false;
    member.deadline = deadline;
    member.blocker = blocker;
    member.blockedAsNumber = ++blocks;
    member.state = state;
    running--;
    Skipper.tryJump();
  }

  /** Under the lock. */
  static void markRunning(Member member) {
    if (member.state != Member.State.RUNNING) {
      member.state = Member.State.RUNNING;
      member.alarm = null;
      running++;
    }
  }

  /** Called by a thread that has come back from a blocking call, for whatever reason. */
  static void resumed(Member member) {
    synchronized (LOCK) {
      markRunning(member);
      member.inWait = false;
      member.blocker = null;
    }
  }

  /** Under the lock. */
  static void wake(Member member) {
    Member.State state = member.state;
    markRunning(member);
    if (state == Member.State.SELECTING && member.blocker instanceof Selector selector) {
      selector.wakeup();
    } else if (state == Member.State.WAITING) {
      Jdk.nudge(member.thread);
    } else if (state != Member.State.RUNNING && member.thread != Thread.currentThread()) {
      Jdk.unpark(member.thread);
    }
  }

  /** Under the lock. A nudge is lost if it comes just before its thread begins to wait. */
  static void nudgeAgain(Member member) {
    if (member.inWait && member.state == Member.State.RUNNING) {
      Jdk.nudge(member.thread);
    }
  }

  private static boolean servesAll(Thread thread) {
    String type = thread.getClass().getName();
    return thread instanceof ForkJoinWorkerThread
        || type.equals("jdk.internal.misc.InnocuousThread")
        || type.startsWith("reactor.netty.resources.");
  }

  private static boolean isRelay(String name) {
    for (String relay : RELAYS) {
      if (name.startsWith(relay)) {
        return true;
      }
    }
    return name.startsWith(REAL_TIME);
  }
}

package dev.embeddedbroker.simulator.internal.boot;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves the clock to the next deadline when nothing else can happen. What it does not know is busy.
 */
public final class Skipper {
  // The JVM wakes a virtual thread that waits for a monitor, and does not say who owns that.
  private static final long UNSEEN_HAND_OVER_NANOS = 20_000_000;

  private static volatile boolean skipping;
  private static volatile long jumps;
  private static volatile @Nullable Thread startsContainer;
  private static long unseenSince;
  private static long unseenAtBlock;

  private enum Activity {
    NONE,
    /** Only threads that have held the clock for long, and may do so for ever. */
    ENDLESS,
    SOME
  }

  private Skipper() {}

  public static void setSkipping(boolean on) {
    skipping = on;
    startsContainer = null;
  }

  public static boolean isSkipping() {
    return skipping;
  }

  public static long jumps() {
    return jumps;
  }

  /** The threads that keep the clock from jumping, but for the caller. */
  public static List<Thread> holders(boolean endlessToo) {
    List<Thread> holders = new ArrayList<>();
    synchronized (Members.LOCK) {
      for (Member member : Members.ALL) {
        boolean holds = isRunning(member) || !isHeldUp(member) || !Selecting.isQuiet(member);
        if (holds && member.thread != Thread.currentThread() && (endlessToo || !member.endless)) {
          holders.add(member.thread);
        }
      }
    }
    return holders;
  }

  /** Until it next blocks, the thread still holds the clock, but no longer those who settle. */
  public static void doNotWaitFor(Thread thread) {
    Member member = Members.of(thread);
    if (member != null) {
      member.endless = true;
    }
  }

  /** A container takes real time to start, though the thread that waits for it only sleeps. */
  public static void containerStarts() {
    startsContainer = Thread.currentThread();
  }

  public static void containerStarted() {
    startsContainer = null;
  }

  /**
   * For a thread in real time to call often. No hook runs when a thread blocks on a monitor, and a
   * deadline that a jump brought nearer can pass while another thread is busy.
   */
  public static void tick() {
    synchronized (Members.LOCK) {
      for (Member member : Members.ALL) {
        Members.nudgeAgain(member);
      }
      wakeDue();
      tryJump();
    }
  }

  /** Blocks until every other thread is blocked, or the time has passed. Says which. */
  public static boolean settle(long nanos) {
    Member me = Members.carrier();
    long deadline = Clock.after(nanos);
    if (me != null) {
      Blocking.blockAs(me, Member.State.SETTLING, deadline);
    }
    return Clock.nanoTime() < deadline;
  }

  /** Under the lock. */
  static void tryJump() {
    Activity activity = Members.watchesEveryThread() ? activity() : Activity.SOME;
    if (activity == Activity.SOME || Locks.lendAny()) {
      return;
    }
    long first = Clock.NEVER;
    Member settling = null;
    for (Member member : Members.ALL) {
      if (member.state == Member.State.SETTLING) {
        settling = member;
      } else if (member.state != Member.State.RUNNING) {
        first = Math.min(first, member.deadline);
      }
    }
    long gap = first - Clock.nanoTime();
    if (first != Clock.NEVER && gap <= 0) {
      wakeDue();
    } else if (settling != null) {
      Members.wake(settling);
    } else if (first != Clock.NEVER
        && activity == Activity.NONE
        && skipping
        && startsContainer == null) {
      Clock.skip(gap);
      jumps++;
      wakeDue();
    }
  }

  private static void wakeDue() {
    long now = Clock.nanoTime();
    for (Member member : Members.ALL) {
      if (member.state != Member.State.RUNNING && member.deadline <= now) {
        Members.wake(member);
      }
    }
  }

  // The cheap question comes first for all, since it nearly always decides.
  private static Activity activity() {
    for (Member member : Members.ALL) {
      if (!member.endless && isRunning(member)) {
        return Activity.SOME;
      }
    }
    Activity activity = Activity.NONE;
    for (Member member : Members.ALL) {
      if (isRunning(member) || !isHeldUp(member) || !Selecting.isQuiet(member)) {
        if (!member.endless) {
          return Activity.SOME;
        }
        activity = Activity.ENDLESS;
      }
    }
    return awaitsUnseenHandOver() ? Activity.SOME : activity;
  }

  private static boolean isRunning(Member member) {
    return member.virtual
        ? member.thread.getState() == Thread.State.RUNNABLE
        : member.state == Member.State.RUNNING && member.thread.getState() != Thread.State.BLOCKED;
  }

  private static boolean isHeldUp(Member member) {
    return member.virtual
        || member.state != Member.State.RUNNING
        || !Safeguard.MONITORS.holds()
        || Monitors.isStuck(member);
  }

  private static boolean awaitsUnseenHandOver() {
    boolean unseen = false;
    long lastBlock = 0;
    for (Member member : Members.ALL) {
      lastBlock = Math.max(lastBlock, member.blockedAsNumber);
      unseen |= member.virtual && member.thread.getState() == Thread.State.BLOCKED;
    }
    if (unseen && unseenAtBlock != lastBlock) {
      unseenAtBlock = lastBlock;
      unseenSince = System.nanoTime();
    }
    return unseen && System.nanoTime() - unseenSince <= UNSEEN_HAND_OVER_NANOS;
  }
}

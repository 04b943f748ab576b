package dev.embeddedbroker.simulator.internal.boot;

import org.jspecify.annotations.Nullable;

/**
 * Moves the clock to the next deadline when nothing else can happen. What it does not know is busy.
 */
public final class Skipper {
  // The JVM wakes a virtual thread that waits for a monitor, and does not say who owns that.
  private static final long UNSEEN_HAND_OVER_NANOS = 20_000_000;

  private static volatile boolean skipping;
  private static volatile long jumps;
  private static long unseenSince;
  private static long unseenAtBlock;
  private static volatile @Nullable Thread holder;
  private static volatile @Nullable Thread startsContainer;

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

  /** The thread that last kept the clock from jumping. */
  public static @Nullable Thread holder() {
    return holder;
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
    if (!Members.watchesEveryThread() || !allBlocked() || !allQuiet() || Locks.lendAny()) {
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
    } else if (startsContainer != null) {
      holder = startsContainer;
    } else if (first != Clock.NEVER && skipping) {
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

  private static boolean allBlocked() {
    for (Member member : Members.ALL) {
      if (member.virtual
          ? member.thread.getState() == Thread.State.RUNNABLE
          : member.state == Member.State.RUNNING
              && member.thread.getState() != Thread.State.BLOCKED) {
        holder = member.thread;
        return false;
      }
    }
    boolean unseen = false;
    long lastBlock = 0;
    for (Member member : Members.ALL) {
      lastBlock = Math.max(lastBlock, member.blockedAsNumber);
      if (member.virtual) {
        unseen |= member.thread.getState() == Thread.State.BLOCKED;
      } else if (member.state == Member.State.RUNNING
          && Safeguard.MONITORS.holds()
          && !Monitors.isStuck(member)) {
        holder = member.thread;
        return false;
      }
    }
    if (unseen && unseenAtBlock != lastBlock) {
      unseenAtBlock = lastBlock;
      unseenSince = System.nanoTime();
    }
    return !unseen || System.nanoTime() - unseenSince > UNSEEN_HAND_OVER_NANOS;
  }

  private static boolean allQuiet() {
    for (Member member : Members.ALL) {
      if (!Selecting.isQuiet(member)) {
        holder = member.thread;
        return false;
      }
    }
    return true;
  }
}

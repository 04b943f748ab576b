package dev.embeddedbroker.internal.time;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;

/**
 * The broker's clock, which is real time plus what a test has added, and its keyed timers. Setting
 * a timer replaces the one with an equal key.
 */
public final class BrokerTime {
  // Leaves room to add clock readings and jumps without overflow.
  private static final long LONGEST_DELAY = Long.MAX_VALUE / 4;

  private static final BooleanSupplier FOR_NO_CLIENT = () -> false;

  private final RealTime real;
  private final Map<Object, Timer> byKey = new HashMap<>();
  private final TreeSet<Timer> queue = new TreeSet<>();
  private final List<Runnable> afterJump = new ArrayList<>();
  private long offset;
  private long jumpStartedAt;
  private long jumpEnd;
  private long timersSet;
  private long wakeAt = Long.MAX_VALUE;

  public BrokerTime(RealTime real) {
    this.real = real;
  }

  /** Milliseconds since the epoch on the broker's clock. */
  public long now() {
    return real.wallMillis() + offset;
  }

  /** How far tests have moved the clock ahead of real time. */
  public long offset() {
    return offset;
  }

  public RealTime real() {
    return real;
  }

  /** Sets a timer that every jump of the clock counts against. */
  public void schedule(Object key, long delayMillis, Runnable action) {
    scheduleSparing(key, delayMillis, FOR_NO_CLIENT, action);
  }

  /**
   * Sets the timer of a check that sets itself again. If it falls due in a jump it fires at the end
   * of it, so that a jump of any length costs one run.
   */
  public void scheduleCheck(Object key, long delayMillis, Runnable check) {
    schedule(
        key,
        delayMillis,
        () -> {
          if (offset < jumpEnd) {
            put(new Timer(key, jumpStartedAt + jumpEnd, timersSet++, FOR_NO_CLIENT, check));
          } else {
            check.run();
          }
        });
  }

  /** Sets a timer that no jump counts against. */
  public void scheduleInRealTime(Object key, long delayMillis, Runnable action) {
    scheduleSparing(key, delayMillis, () -> true, action);
  }

  /**
   * Sets a timer that waits for a client. Clients keep real time, so a jump does not count against
   * it while {@code inTouch} holds.
   */
  public void scheduleSparing(
      Object key, long delayMillis, BooleanSupplier inTouch, Runnable action) {
    long deadline = elapsed() + Math.min(Math.max(delayMillis, 0), LONGEST_DELAY);
    if (jumpEnd > offset && inTouch.getAsBoolean()) {
      deadline += jumpEnd - offset;
    }
    put(new Timer(key, deadline, timersSet++, inTouch, action));
    arm();
  }

  /**
   * Fires now the timers that wait for a client which is out of touch. The clock stays as it is.
   */
  public void endWaitsForAbsentClients() {
    // The end of a join can set the session of a member that hung up in it.
    for (int round = 0; round < 2; round++) {
      for (Timer timer : List.copyOf(queue)) {
        if (timer.inTouch != FOR_NO_CLIENT
            && byKey.get(timer.key) == timer
            && !timer.inTouch.getAsBoolean()) {
          cancel(timer.key);
          timer.action.run();
        }
      }
    }
  }

  /** Adds work that is due once at the end of a jump, however long the jump is. */
  public void afterEachJump(Runnable action) {
    afterJump.add(action);
  }

  public void cancel(Object key) {
    Timer timer = byKey.remove(key);
    if (timer != null) {
      queue.remove(timer);
    }
  }

  public boolean isScheduled(Object key) {
    return byKey.containsKey(key);
  }

  /** Runs the timers that real time has reached. */
  public void runDue() {
    wakeAt = Long.MAX_VALUE;
    try {
      long now = elapsed();
      while (!queue.isEmpty() && queue.first().deadline <= now) {
        fireFirst();
      }
    } finally {
      arm();
    }
  }

  /** Moves the clock ahead. Timers fire in order, each with the clock at its own deadline. */
  public void advance(long millis) {
    if (millis < 0 || millis > LONGEST_DELAY - offset) {
      throw new IllegalArgumentException("The clock cannot advance by " + millis + " ms");
    }
    for (Timer timer : List.copyOf(queue)) {
      if (timer.inTouch.getAsBoolean()) {
        put(
            new Timer(
                timer.key, timer.deadline + millis, timer.order, timer.inTouch, timer.action));
      }
    }
    jumpEnd = offset + millis;
    jumpStartedAt = real.elapsedMillis();
    try {
      while (!queue.isEmpty() && queue.first().deadline <= jumpStartedAt + jumpEnd) {
        offset = Math.max(offset, queue.first().deadline - jumpStartedAt);
        fireFirst();
      }
    } finally {
      offset = jumpEnd;
      arm();
    }
    afterJump.forEach(Runnable::run);
  }

  private long elapsed() {
    return real.elapsedMillis() + offset;
  }

  private void put(Timer timer) {
    cancel(timer.key);
    byKey.put(timer.key, timer);
    queue.add(timer);
  }

  private void fireFirst() {
    Timer timer = queue.first();
    cancel(timer.key);
    timer.action.run();
  }

  // An early wake-up is harmless, so a timer that moves later (each heartbeat) costs no new one.
  private void arm() {
    if (!queue.isEmpty() && queue.first().deadline - offset < wakeAt) {
      wakeAt = queue.first().deadline - offset;
      real.wakeAfter(Math.max(0, wakeAt - real.elapsedMillis()));
    }
  }

  private record Timer(
      Object key, long deadline, long order, BooleanSupplier inTouch, Runnable action)
      implements Comparable<Timer> {
    @Override
    public int compareTo(Timer other) {
      int byDeadline = Long.compare(deadline, other.deadline);
      return byDeadline != 0 ? byDeadline : Long.compare(order, other.order);
    }
  }
}

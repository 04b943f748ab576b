package dev.embeddedbroker.simulator.internal.boot;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Delayed;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.TimeUnit;

/** The application's timers: its sleeps, its timed waits and its scheduled tasks. */
public final class Alarms {
  private static final long MOMENT_NANOS = 1_000_000;
  private static final WeakTable<Alarm> SCHEDULED = new WeakTable<>();

  private Alarms() {}

  public static void scheduled(Object task) {
    long delay = task instanceof Delayed delayed ? delayed.getDelay(TimeUnit.NANOSECONDS) : 0;
    String place = delay > 0 || isPeriodic(task) ? Frames.placeOfTimer() : null;
    if (place != null) {
      boolean periodic = isPeriodic(task) || place.startsWith(Frames.SPRINGS_TRIGGER);
      SCHEDULED.put(task, new Alarm(place, 0, delay, periodic));
    }
  }

  /** A {@code java.util.Timer} has been given a task. */
  public static void timed(Object task, long epochMillis, long periodMillis) {
    String place = Frames.placeOfTimer();
    if (place != null) {
      // It goes by whole milliseconds, and so may be late by one.
      long first = epochMillis - Clock.currentTimeMillis() + 2;
      long delay =
          TimeUnit.MILLISECONDS.toNanos(periodMillis == 0 ? first : Math.abs(periodMillis));
      SCHEDULED.put(task, new Alarm(place, Clock.afterMillis(first), delay, periodMillis != 0));
    }
  }

  public static void cancelled(Object task) {
    SCHEDULED.remove(task);
  }

  /** Forgets the tasks that a pool held when it was shut down. */
  public static void drained(List<?> tasks) {
    for (Object task : tasks) {
      SCHEDULED.remove(task);
    }
  }

  /** Those that are still to come, of the test and of the instances that are alive. */
  public static List<Alarm> pending() {
    List<Alarm> alarms = new ArrayList<>();
    long now = Clock.nanoTime();
    synchronized (Members.LOCK) {
      for (Member member : Members.ALL) {
        Alarm alarm = member.alarm;
        boolean blocked = member.virtual || member.state != Member.State.RUNNING;
        if (alarm != null && blocked && Instance.isAlive(member.instance)) {
          if (alarm.due > now) {
            alarms.add(alarm);
          } else if (member.virtual) {
            // Its scheduler set the real timer a moment after we noted it, and owes it this turn.
            alarms.add(
                new Alarm(
                    alarm.place + " at " + now,
                    now + (now - alarm.due) + MOMENT_NANOS,
                    alarm.delay,
                    false));
          }
        }
      }
    }
    for (Object task : SCHEDULED.keys()) {
      Alarm set = SCHEDULED.get(task);
      if (set == null || (task instanceof Future<?> future && future.isDone())) {
        SCHEDULED.remove(task);
      } else if (Instance.isAlive(Tasks.ownerOf(task))) {
        long due =
            task instanceof Delayed delayed
                ? Clock.after(delayed.getDelay(TimeUnit.NANOSECONDS))
                : set.periodic ? Math.max(set.due, now + set.delay) : set.due;
        if (due > now) {
          alarms.add(new Alarm(set.place, due, set.delay, set.periodic));
        }
      }
    }
    return alarms;
  }

  public static void parksVirtually(long nanos) {
    set(Clock.after(nanos));
  }

  public static void clear() {
    set(Clock.NEVER);
  }

  /** The calling thread is about to block until then. */
  static void set(long deadline) {
    Member me = Members.watchesEveryThread() ? Members.current() : null;
    if (me != null) {
      String place = deadline == Clock.NEVER ? null : Frames.placeOfTimer();
      me.alarm =
          place == null ? null : new Alarm(place, deadline, deadline - Clock.nanoTime(), false);
    }
  }

  private static boolean isPeriodic(Object task) {
    return task instanceof RunnableScheduledFuture<?> future && future.isPeriodic();
  }
}

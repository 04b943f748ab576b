package dev.embeddedbroker.simulator.internal.boot;

import java.util.Objects;
import java.util.TimerTask;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Makes a task work for the instance that submitted it, on whichever pool it runs. So a pool that
 * the test or the next instance shares keeps its threads.
 */
public final class Tasks {
  private static final WeakTable<Instance> OWNERS = new WeakTable<>();
  private static final ThreadLocal<Boolean> ENDS_BY_CRASH = new ThreadLocal<>();

  private Tasks() {}

  public static void poolCreated(Object pool) {
    Instance owner = Instance.ownerOfNew();
    if (owner != null) {
      OWNERS.put(pool, owner);
    }
  }

  public static @Nullable Instance ownerOf(Object poolOrTask) {
    return OWNERS.get(poolOrTask);
  }

  public static void submitted(Object pool, @Nullable Object task) {
    if (task == null) {
      return;
    }
    Instance creator = OWNERS.get(pool);
    Instance owner = Instance.current();
    if (owner == null || (owner != creator && Frames.submitsForAll())) {
      owner = creator == null || creator.phase == Instance.Phase.CRASHED ? null : creator;
    }
    if (creator != null && creator.freedBy == Thread.currentThread()) {
      // A pool of connections would replace each one that is taken from it.
      owner = creator;
    } else if (creator != null && creator.phase == Instance.Phase.CRASHED) {
      keepLastThread(pool);
    }
    if (owner == null) {
      OWNERS.remove(task);
    } else {
      OWNERS.put(task, owner);
      if (pool instanceof ThreadPoolExecutor executor) {
        owner.uses(executor);
      }
    }
  }

  /** While a task is not yet due, a scheduled pool's last thread wakes at each keep-alive. */
  public static void keepLastThread(Object pool) {
    if (pool instanceof ScheduledThreadPoolExecutor scheduled
        && scheduled.getKeepAliveTime(TimeUnit.MINUTES) == 0) {
      scheduled.setKeepAliveTime(1, TimeUnit.MINUTES);
    }
  }

  public static void forked(Object task) {
    Instance owner = Instance.current();
    if (owner != null) {
      OWNERS.put(task, owner);
    }
  }

  /** A pool's thread has taken its next task, or none. It drops that of a crashed instance. */
  public static @Nullable Runnable taken(@Nullable Runnable task) {
    Instance owner = task == null ? null : OWNERS.get(task);
    if (owner != null && owner.phase == Instance.Phase.CRASHED) {
      return new Dropped();
    }
    if (owner != null) {
      enter(owner);
    }
    return task;
  }

  /** A pool's thread is between tasks, or ends. */
  public static void done() {
    Member me = Members.current();
    if (me != null && !me.outerInstances.isEmpty()) {
      if (me.unwinding) {
        ENDS_BY_CRASH.set(true);
      }
      leave();
    }
  }

  /** Around a task that may run inside another, as those of a fork-join pool do. */
  public static void begins(Object task) {
    Member me = Members.current();
    // What a carrier runs is a virtual thread, which has an instance of its own.
    Instance owner =
        Thread.currentThread().getClass().getName().equals("jdk.internal.misc.CarrierThread")
            ? null
            : OWNERS.get(task);
    if (owner != null || (me != null && (me.instance != null || !me.outerInstances.isEmpty()))) {
      enter(owner);
    }
  }

  public static void ends() {
    Member me = Members.current();
    if (me != null && !me.outerInstances.isEmpty()) {
      leave();
    }
  }

  /** In place of a call to the task by a timer or an event loop, whose thread must live on. */
  public static void run(Runnable task) {
    Instance owner = OWNERS.get(task);
    if (owner == null || owner == Instance.current()) {
      task.run();
    } else if (owner.phase != Instance.Phase.CRASHED) {
      runFor(owner, task);
    } else if (task instanceof TimerTask periodic) {
      periodic.cancel();
    }
  }

  /** Runs the code for this instance, or for none. It returns early if the instance crashes. */
  public static void runFor(@Nullable Instance instance, Runnable code) {
    Member me = enter(instance);
    try {
      Stops.stopHere();
      code.run();
    } catch (RuntimeException | Error thrown) {
      if (!me.unwinding) {
        throw thrown;
      }
    } finally {
      leave();
    }
  }

  static boolean endsByCrash() {
    return ENDS_BY_CRASH.get() != null;
  }

  private static Member enter(@Nullable Instance instance) {
    Member me = Members.current();
    if (me == null) {
      me = Members.join(Thread.currentThread(), null);
      me.guest = true;
    }
    me.outerInstances.add(me.instance);
    me.instance = instance;
    if (instance != null) {
      Stops.taskBegins(instance);
    }
    return me;
  }

  private static void leave() {
    Member me = Objects.requireNonNull(Members.current());
    boolean crashed = me.unwinding;
    Locks.releaseIfUnwinding(me);
    Instance outer = me.outerInstances.remove(me.outerInstances.size() - 1);
    me.instance = outer;
    if (outer != null) {
      Stops.taskBegins(outer);
    }
    if (crashed) {
      me.unwinding = false;
      me.interruptedAt = null;
      Thread.interrupted();
      Stops.recount();
    }
    if (me.guest && me.outerInstances.isEmpty()) {
      Members.leave(me);
      if (me.permit) {
        LockSupport.unpark(me.thread);
      }
    }
  }

  private static final class Dropped implements Runnable {
    @Override
    public void run() {}
  }
}

package dev.embeddedbroker.simulator.internal.boot;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** One instance of an application: the threads and tasks that work for it, and what it holds. */
public final class Instance {
  /** In this order, but that a frozen instance may be alive again. */
  public enum Phase {
    ALIVE,
    /** Its threads stop where they block, or in the application's own code. */
    STOPPING,
    /** Its threads stop at any hook. */
    FROZEN,
    /** Its threads leave its code at any hook. */
    CRASHED
  }

  /** Whatever the side that is not in the boot loader knows it by. */
  public final Object handle;

  /** The thread that is freeing what it held, now that it has crashed. */
  public volatile @Nullable Thread freedBy;

  volatile Phase phase = Phase.ALIVE;

  private final WeakTable<Boolean> held = new WeakTable<>();
  private final Set<Object> names = ConcurrentHashMap.newKeySet();
  private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();

  public Instance(Object handle) {
    this.handle = handle;
  }

  public static @Nullable Instance current() {
    Member me = Members.current();
    return me == null ? null : me.instance;
  }

  /** The owner of what the calling thread creates. What the whole JVM shares has none. */
  static @Nullable Instance ownerOfNew() {
    Instance instance = current();
    return instance == null || Frames.createsSomethingShared() ? null : instance;
  }

  /** Notes something that the end of a process would close or free. */
  public static void acquired(Object resource) {
    Instance owner = ownerOfNew();
    if (owner != null) {
      owner.held.put(resource, true);
    }
  }

  /** As {@link #acquired}, for what is the instance's whichever code handed it over. */
  public static void holds(Object resource) {
    Instance owner = current();
    if (owner != null) {
      owner.held.put(resource, true);
    }
  }

  /** As {@link #acquired}, for a name in a registry, which nothing else keeps reachable. */
  public static void registered(Object name) {
    Instance owner = current();
    if (owner != null) {
      owner.names.add(name);
    }
  }

  /** In place of the call to a thread's handler. */
  public static void uncaughtException(
      Thread.UncaughtExceptionHandler handler, Thread thread, Throwable thrown) {
    Member member = Members.of(thread);
    Instance instance = member == null ? null : member.instance;
    if (thrown instanceof Crashed || (member != null && member.unwinding) || Tasks.endsByCrash()) {
      return;
    }
    if (instance != null) {
      instance.failures.add(thrown);
    }
    handler.uncaughtException(thread, thrown);
  }

  /** Work that belongs to no instance is the test's, which is alive. */
  static boolean isAlive(@Nullable Instance instance) {
    return instance == null || instance.phase == Phase.ALIVE;
  }

  public Phase phase() {
    return phase;
  }

  public List<Throwable> failures() {
    return new ArrayList<>(failures);
  }

  public List<Object> resources() {
    List<Object> all = held.keys();
    all.addAll(names);
    return all;
  }

  /** Notes a pool that has been given one of its tasks. */
  void uses(ThreadPoolExecutor pool) {
    held.put(pool, true);
  }

  public List<Thread> threads() {
    List<Thread> threads = new ArrayList<>();
    synchronized (Members.LOCK) {
      for (Member member : Members.ALL) {
        if (member.instance == this) {
          threads.add(member.thread);
        }
      }
    }
    return threads;
  }
}

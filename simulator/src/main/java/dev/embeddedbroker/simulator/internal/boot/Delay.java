package dev.embeddedbroker.simulator.internal.boot;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Holds up one thread of an instance, once, while its other threads go on. */
public final class Delay {
  private static final int AT_A_POLL = 0;

  /** Faults strike one after the other, so one delay at a time looks for its thread. */
  static volatile @Nullable Delay pending;

  private final Instance instance;
  private final long deadline;
  private final boolean atAPoll;
  private int hooksLeft;

  private Delay(Instance instance, int hook, long nanos) {
    this.instance = instance;
    this.deadline = Clock.after(nanos);
    this.atAPoll = hook == AT_A_POLL;
    this.hooksLeft = hook;
  }

  /** The next poll that has records returns only once that time has passed, counted from now. */
  public static void ofAPoll(Instance instance, long nanos) {
    pending = new Delay(instance, AT_A_POLL, nanos);
  }

  /** Takes which stop point outside Kafka's clients it is to be, from 1. */
  public static void atHook(Instance instance, int hook, long nanos) {
    pending = new Delay(instance, hook, nanos);
  }

  public static void polled(Object records) {
    Delay delay = pending;
    if (delay != null && delay.atAPoll && ((Iterable<?>) records).iterator().hasNext()) {
      delay.offerThisThread();
      Stops.libraryPoint();
    }
  }

  static void point() {
    Delay delay = pending;
    if (delay != null && !delay.atAPoll) {
      delay.offerThisThread();
    }
  }

  private void offerThisThread() {
    Member me = Members.current();
    if (me == null || me.shielded) {
      return;
    }
    me.shielded = true;
    try {
      if (Clock.nanoTime() >= deadline) {
        withdraw();
      } else if (me.instance == instance
          && (atAPoll || Frames.isOutsideKafkasClients())
          && !Frames.isInSharedCode()
          && isDue()) {
        standStill(me);
      }
    } finally {
      me.shielded = false;
    }
  }

  private synchronized boolean isDue() {
    return (atAPoll || --hooksLeft == 0) && withdraw();
  }

  private synchronized boolean withdraw() {
    boolean wasPending = pending == this;
    if (wasPending) {
      pending = null;
    }
    return wasPending;
  }

  /** A thread that the system does not run is deaf to interrupts, and misses no wake-up. */
  private void standStill(Member me) {
    boolean interrupted = false;
    while (Clock.nanoTime() < deadline && instance.phase != Instance.Phase.CRASHED) {
      interrupted |= Thread.interrupted();
      if (me.virtual) {
        LockSupport.parkNanos(deadline - Clock.nanoTime());
      } else {
        Blocking.rest(me, deadline);
      }
    }
    if (me.virtual) {
      LockSupport.unpark(me.thread);
    }
    if (interrupted) {
      me.thread.interrupt();
    }
  }
}

package dev.embeddedbroker.simulator.internal.boot;

import java.util.concurrent.locks.LockSupport;

/**
 * Kafka's clients go round their loops when they have nothing to do, and that is what skipped time
 * costs. One that never blocks, as a consumer that is cut off, is given a nap.
 */
public final class Laps {
  private static final int IDLE_LAPS = 20;
  private static final int IDLE_LAPS_AFTER_A_NAP = 4;
  private static final long SHORTEST_NAP_NANOS = 1_000_000;
  private static final long LONGEST_NAP_NANOS = 100_000_000;
  // A timer of the client is late by at most this part of the time that it has spun.
  private static final int PARTS = 10;

  private static final long HEARTBEAT_LOOK_MILLIS = 100;
  // A tenth of the shortest session that Kafka allows.
  private static final long SLOW_HEARTBEAT_LOOK_MILLIS = 600;

  private static final int IDLE_TICKS = 10;
  private static final long SLOW_TICK_MILLIS = 100;

  private Laps() {}

  /**
   * In place of the sleep of the scheduler of Akka or Pekko, which Flink has two of. It ticks every
   * 10 ms, and makes up for ticks that it has missed. So while it has no work it may tick less
   * often.
   */
  public static void tick(long millis) throws InterruptedException {
    Member me = Members.current();
    boolean idle = me != null && Skipper.isSkipping() && me.idleTicks >= IDLE_TICKS;
    if (me != null && !idle) {
      me.idleTicks++;
    }
    Blocking.sleep(idle ? Math.max(millis, SLOW_TICK_MILLIS) : millis);
  }

  public static void tickHadWork() {
    Member me = Members.current();
    if (me != null) {
      me.idleTicks = 0;
    }
  }

  /**
   * A classic consumer's heartbeat thread looks every 100 ms whether a heartbeat is due. While it
   * finds nothing to send or read, it looks less often. Returns how long the wait is to last.
   */
  static long stretched(Member me, long millis) {
    if (millis != HEARTBEAT_LOOK_MILLIS
        || !Skipper.isSkipping()
        || !me.thread.getName().startsWith("kafka-coordinator-heartbeat-thread")) {
      return millis;
    }
    return me.waitsSinceItsTraffic++ < 2 ? millis : SLOW_HEARTBEAT_LOOK_MILLIS;
  }

  public static void lap() {
    Member me = Members.current();
    if (me == null || !Skipper.isSkipping()) {
      return;
    }
    long now = Clock.nanoTime();
    long changes = Sockets.traffic() + Skipper.jumps();
    if (changes != me.changesAtLastLap) {
      me.changesAtLastLap = changes;
      me.laps = 0;
      me.lapsBegan = now;
    } else if (++me.laps >= IDLE_LAPS) {
      long nap =
          Math.max(SHORTEST_NAP_NANOS, Math.min(LONGEST_NAP_NANOS, (now - me.lapsBegan) / PARTS));
      if (me.virtual) {
        LockSupport.parkNanos(nap);
      } else {
        Blocking.rest(me, now + nap);
      }
      me.changesAtLastLap = Sockets.traffic() + Skipper.jumps();
      me.laps = IDLE_LAPS - IDLE_LAPS_AFTER_A_NAP;
    }
  }
}

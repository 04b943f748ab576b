package dev.embeddedbroker.simulator.internal.boot;

import java.util.concurrent.locks.LockSupport;

/**
 * A Kafka client that has nothing to do can go round its loop without blocking, as a consumer does
 * when it is cut off. It is waiting for the clock, so it is given a nap.
 */
public final class Laps {
  private static final int IDLE_LAPS = 20;
  private static final int IDLE_LAPS_AFTER_A_NAP = 4;
  private static final long SHORTEST_NAP_NANOS = 1_000_000;
  private static final long LONGEST_NAP_NANOS = 100_000_000;
  // A timer of the client is late by at most this part of the time that it has spun.
  private static final int PARTS = 10;

  private Laps() {}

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

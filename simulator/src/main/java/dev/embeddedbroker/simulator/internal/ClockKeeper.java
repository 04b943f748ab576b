package dev.embeddedbroker.simulator.internal;

import dev.embeddedbroker.simulator.internal.boot.Clock;
import dev.embeddedbroker.simulator.internal.boot.Skipper;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** Keeps the clock going where no hook would, and says once which thread holds it up. */
final class ClockKeeper implements Runnable {
  private static final long TICK_NANOS = 1_000_000;
  private static final long LOOK_NANOS = 500_000_000;
  // A thread that works for long is not stuck, so one that stays in one place is named sooner.
  private static final int LOOKS_AT_ONE_PLACE = 6;
  private static final int LOOKS_AT_ONE_THREAD = 60;
  private static final int FRAMES = 12;

  private record Hold(List<StackTraceElement> place, int looksAtPlace, int looks) {}

  private final Set<String> named = new HashSet<>();
  private Map<Thread, Hold> holds = Map.of();
  private long jumps;

  static void start() {
    Simulator.realTimeThread("clock", new ClockKeeper()).start();
  }

  @Override
  public void run() {
    long lastLook = Clock.realNanos();
    while (true) {
      LockSupport.parkNanos(TICK_NANOS);
      Skipper.tick();
      if (Clock.realNanos() - lastLook > LOOK_NANOS) {
        lastLook = Clock.realNanos();
        look();
      }
    }
  }

  private void look() {
    Map<Thread, Hold> now = new HashMap<>();
    for (Thread holder : Skipper.jumps() == jumps ? Skipper.holders(true) : List.<Thread>of()) {
      List<StackTraceElement> place = List.of(holder.getStackTrace());
      Hold before = holds.getOrDefault(holder, new Hold(place, 0, 0));
      Hold hold =
          new Hold(
              place, place.equals(before.place) ? before.looksAtPlace + 1 : 0, before.looks + 1);
      now.put(holder, hold);
      if (hold.looksAtPlace > LOOKS_AT_ONE_PLACE || hold.looks > LOOKS_AT_ONE_THREAD) {
        Skipper.doNotWaitFor(holder);
        if (Skipper.isSkipping()
            && !place.isEmpty()
            && named.add(holder.getName().replaceAll("\\d+", ""))) {
          System.err.println(notice(holder, place));
        }
      }
    }
    jumps = Skipper.jumps();
    holds = now;
  }

  private static String notice(Thread holder, List<StackTraceElement> place) {
    return "Idle time cannot be skipped now, so the test runs at real speed. The thread \""
        + holder.getName()
        + "\" is busy, waits for another process, or blocks in a way that cannot be seen:"
        + place.stream()
            .filter(
                frame ->
                    !frame.getClassName().startsWith(Simulator.class.getPackageName())
                        && !frame.getClassName().endsWith("EmbeddedBrokerJdk"))
            .limit(FRAMES)
            .map(frame -> "\n\tat " + frame)
            .collect(Collectors.joining());
  }
}

package dev.embeddedbroker.simulator.internal;

import dev.embeddedbroker.simulator.internal.boot.Clock;
import dev.embeddedbroker.simulator.internal.boot.Skipper;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps the clock going where no hook would, and says once which thread holds it up. */
final class ClockKeeper implements Runnable {
  private static final long TICK_NANOS = 1_000_000;
  private static final long TICK_NANOS_IN_REAL_TIME = 5_000_000;
  private static final long LOOK_NANOS = 500_000_000;
  // A thread that works for long is not stuck, so only one that stays in one place is named.
  private static final int LOOKS_AT_ONE_PLACE = 6;
  private static final int LOOKS_AT_ONE_THREAD = 60;
  private static final int FRAMES = 12;

  private final Set<String> named = new HashSet<>();
  private long jumps;
  private @Nullable Thread holder;
  private List<StackTraceElement> place = List.of();
  private int looksAtThread;
  private int looksAtPlace;

  static void start() {
    Simulator.realTimeThread("clock", new ClockKeeper()).start();
  }

  @Override
  public void run() {
    long lastLook = Clock.realNanos();
    while (true) {
      LockSupport.parkNanos(Skipper.isSkipping() ? TICK_NANOS : TICK_NANOS_IN_REAL_TIME);
      Skipper.tick();
      if (Clock.realNanos() - lastLook > LOOK_NANOS) {
        lastLook = Clock.realNanos();
        look();
      }
    }
  }

  private void look() {
    Thread now = Skipper.isSkipping() && Skipper.jumps() == jumps ? Skipper.holder() : null;
    jumps = Skipper.jumps();
    List<StackTraceElement> stack = now == null ? List.of() : List.of(now.getStackTrace());
    looksAtThread = now == holder ? looksAtThread + 1 : 0;
    looksAtPlace = now == holder && stack.equals(place) ? looksAtPlace + 1 : 0;
    holder = now;
    place = stack;
    if (now != null
        && !stack.isEmpty()
        && (looksAtPlace >= LOOKS_AT_ONE_PLACE || looksAtThread >= LOOKS_AT_ONE_THREAD)
        && named.add(now.getName().replaceAll("\\d+", ""))) {
      System.err.println(
          "Idle time cannot be skipped now, so the test runs at real speed. The thread \""
              + now.getName()
              + "\" is busy, waits for another process, or blocks in a way that cannot be seen:"
              + stack.stream()
                  .filter(
                      frame ->
                          !frame.getClassName().startsWith(Simulator.class.getPackageName())
                              && !frame.getClassName().endsWith("EmbeddedBrokerJdk"))
                  .limit(FRAMES)
                  .map(frame -> "\n\tat " + frame)
                  .collect(Collectors.joining()));
    }
  }
}

package dev.embeddedbroker.simulator.internal;

import dev.embeddedbroker.simulator.internal.boot.Alarm;
import dev.embeddedbroker.simulator.internal.boot.Alarms;
import dev.embeddedbroker.simulator.internal.boot.Skipper;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Lets an application's timers have their turns, until none has had an effect. One object serves
 * one wait, in a JVM whose time is simulated.
 */
public final class Timers {
  /** A timer that is set again and again is a loop that polls, unless each turn is longer. */
  private static final int TURNS_OF_A_LOOP = 5;

  private static final long LONGEST_DELAY = TimeUnit.HOURS.toNanos(2);
  private static final long LONGEST_PERIOD = TimeUnit.MINUTES.toNanos(5);
  private static final long LONGEST_WAIT = TimeUnit.HOURS.toNanos(6);

  private final Effects effects;
  private final Map<String, Turns> turns = new HashMap<>();
  private final long began = System.nanoTime();

  private static final class Turns {
    int had;
    long lastDelay;
  }

  /** Takes a count that grows with whatever the application changes in Kafka. */
  public Timers(LongSupplier effectsInKafka) {
    this.effects = new Effects(effectsInKafka);
  }

  /**
   * Blocks until every other thread is blocked. Returns those that still run when the time is up.
   */
  public static List<Thread> awaitBlocked(Duration limit) {
    return Skipper.settle(limit.toNanos()) ? List.of() : Skipper.holders(false);
  }

  /**
   * Returns true if no timer was owed a turn. Otherwise time has passed, and much may have changed.
   */
  public boolean letRun() throws InterruptedException {
    boolean none = true;
    for (List<Alarm> owed = owed(); !owed.isEmpty(); owed = owed()) {
      none = false;
      // Each look costs a round of all threads, so the quick timers turn while the slowest does.
      long until = owed.stream().mapToLong(alarm -> alarm.due).max().orElseThrow();
      TimeUnit.NANOSECONDS.sleep(until - System.nanoTime());
      awaitBlocked(Duration.ofMinutes(1));
      Map<String, Alarm> longest = new HashMap<>();
      owed.forEach(
          alarm ->
              longest.merge(
                  keyOf(alarm), alarm, (one, other) -> one.delay > other.delay ? one : other));
      longest.forEach(
          (key, alarm) -> {
            Turns timer = turnsOf(alarm);
            boolean backsOff =
                timer.lastDelay > 0 && alarm.delay > timer.lastDelay + timer.lastDelay / 4;
            timer.had = backsOff ? 1 : timer.had + 1;
            timer.lastDelay = alarm.delay;
          });
    }
    if (System.nanoTime() - began >= LONGEST_WAIT - LONGEST_PERIOD) {
      effects.haveNoEnd();
    }
    return none;
  }

  private List<Alarm> owed() {
    if (effects.areNew()) {
      turns.clear();
    }
    return Alarms.pending().stream().filter(this::isOwed).toList();
  }

  private boolean isOwed(Alarm alarm) {
    boolean inReach =
        alarm.due - began <= LONGEST_WAIT
            && (alarm.periodic
                ? alarm.due - System.nanoTime() <= LONGEST_PERIOD
                : alarm.delay <= LONGEST_DELAY);
    return inReach && turnsOf(alarm).had < (alarm.periodic ? 1 : TURNS_OF_A_LOOP);
  }

  private Turns turnsOf(Alarm alarm) {
    return turns.computeIfAbsent(keyOf(alarm), key -> new Turns());
  }

  private static String keyOf(Alarm alarm) {
    return alarm.periodic ? alarm.place + " repeats" : alarm.place;
  }
}

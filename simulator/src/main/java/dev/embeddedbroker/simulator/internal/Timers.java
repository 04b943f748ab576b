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
import java.util.stream.Stream;

/**
 * Lets an application's timers have their turns, until none has had an effect. One object serves
 * one wait, in a JVM whose time is simulated.
 */
public final class Timers {
  /** A timer that is set again and again is a loop that polls, unless its turns keep growing. */
  private static final int TURNS_OF_A_LOOP = 5;

  private static final long LONGEST_DELAY = TimeUnit.HOURS.toNanos(2);
  private static final long LONGEST_PERIOD = TimeUnit.MINUTES.toNanos(5);
  private static final long LONGEST_WAIT = TimeUnit.HOURS.toNanos(6);

  private final Effects effects;
  private final Map<String, Turns> turns = new HashMap<>();
  private final long began = System.nanoTime();
  private final boolean awaitsSlow;
  private boolean slowAreOwed;
  private int punctuations;

  private static final class Turns {
    int had;
    long longestDelay;
  }

  /**
   * @param effectsInKafka a count that grows with whatever the application changes in Kafka
   * @param awaitsSlow whether periodic tasks that are not due soon get a turn, which costs seconds
   */
  public Timers(LongSupplier effectsInKafka, boolean awaitsSlow) {
    this.awaitsSlow = awaitsSlow;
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
    while (turnOwed() || turnSlow()) {
      none = false;
    }
    if (System.nanoTime() - began >= LONGEST_WAIT - LONGEST_PERIOD) {
      effects.haveNoEnd();
    }
    return none;
  }

  private boolean turnOwed() throws InterruptedException {
    if (effects.areNew()) {
      turns.clear();
      slowAreOwed = awaitsSlow;
    }
    List<Alarm> owed = pending().filter(this::isOwed).toList();
    if (owed.isEmpty()) {
      return false;
    }
    pass(owed);
    Map<String, Alarm> longest = new HashMap<>();
    owed.forEach(
        alarm ->
            longest.merge(
                keyOf(alarm), alarm, (one, other) -> one.delay > other.delay ? one : other));
    longest.forEach(
        (key, alarm) -> {
          Turns timer = turnsOf(alarm);
          // A loop with jitter, or one that two threads run, has longer turns again and again.
          boolean backsOff = alarm.delay > timer.longestDelay + timer.longestDelay / 4;
          timer.had = backsOff ? 1 : timer.had + 1;
          timer.longestDelay = Math.max(timer.longestDelay, alarm.delay);
        });
    return true;
  }

  /** They come last, since each effect of a quick timer would earn them another turn. */
  private boolean turnSlow() throws InterruptedException {
    if (!slowAreOwed) {
      return false;
    }
    slowAreOwed = false;
    List<Alarm> slow =
        pending()
            .filter(alarm -> alarm.periodic && !isSoon(alarm) && alarm.due - began <= LONGEST_DELAY)
            .toList();
    if (slow.isEmpty()) {
      return false;
    }
    pass(slow);
    turns.clear();
    return true;
  }

  private void pass(List<Alarm> alarms) throws InterruptedException {
    // Each look costs a round of all threads, so the quick timers turn while the slowest does.
    long until = alarms.stream().mapToLong(alarm -> alarm.due).max().orElseThrow();
    TimeUnit.NANOSECONDS.sleep(until - System.nanoTime());
    awaitBlocked(Duration.ofMinutes(1));
    if (alarms.stream().anyMatch(Punctuators::has)) {
      punctuations++;
      Punctuators.awaitOverdue();
      awaitBlocked(Duration.ofMinutes(1));
    }
  }

  // Many a punctuator sends its state in each turn, and Streams' polls make its time costly.
  private Stream<Alarm> pending() {
    return Stream.concat(
        Alarms.pending().stream(),
        punctuations < TURNS_OF_A_LOOP ? Punctuators.pending().stream() : Stream.empty());
  }

  private static boolean isSoon(Alarm alarm) {
    return alarm.due - System.nanoTime() <= LONGEST_PERIOD;
  }

  private boolean isOwed(Alarm alarm) {
    boolean inReach =
        alarm.due - began <= LONGEST_WAIT
            && (alarm.periodic ? isSoon(alarm) : alarm.delay <= LONGEST_DELAY);
    return inReach && turnsOf(alarm).had < (alarm.periodic ? 1 : TURNS_OF_A_LOOP);
  }

  private Turns turnsOf(Alarm alarm) {
    return turns.computeIfAbsent(keyOf(alarm), key -> new Turns());
  }

  private static String keyOf(Alarm alarm) {
    return alarm.periodic ? alarm.place + " repeats" : alarm.place;
  }
}

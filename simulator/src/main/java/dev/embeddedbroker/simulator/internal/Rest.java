package dev.embeddedbroker.simulator.internal;

import dev.embeddedbroker.simulator.internal.boot.Alarm;
import dev.embeddedbroker.simulator.internal.boot.Alarms;
import dev.embeddedbroker.simulator.internal.boot.Skipper;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Follows an application until it is at rest: every thread is blocked, no producer holds a record,
 * and each timer has had its turns since the last effect. Only for a JVM whose time is simulated.
 */
public final class Rest {
  /** A timer that is set again and again is a loop that polls, unless each turn is longer. */
  private static final int TURNS_OF_A_LOOP = 5;

  private static final long LONGEST_DELAY = TimeUnit.HOURS.toNanos(2);
  private static final long LONGEST_PERIOD = TimeUnit.MINUTES.toNanos(5);
  private static final long LONGEST_REST = TimeUnit.HOURS.toNanos(6);

  private final LongSupplier effectsInKafka;
  private final Map<String, Turns> turns = new HashMap<>();
  private long effects = -1;
  private long lastEffect;

  private static final class Turns {
    int had;
    long delay;
    long lastDue;
  }

  /** Takes a count that grows with whatever the application changes in Kafka. */
  public Rest(LongSupplier effectsInKafka) {
    this.effectsInKafka = effectsInKafka;
  }

  /** Blocks until every other thread is blocked. Returns false if the time passes first. */
  public static boolean awaitBlocked(Duration limit) {
    return Skipper.settle(TimeUnit.NANOSECONDS.convert(limit));
  }

  /** Whether a producer holds a record that the broker has not acknowledged. */
  public static boolean producersHoldRecords() {
    for (Object buffer : Alarms.buffers()) {
      try {
        if ((Boolean) buffer.getClass().getMethod("hasIncomplete").invoke(buffer)) {
          return true;
        }
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("This version of kafka-clients is not supported", e);
      }
    }
    return false;
  }

  /** Forgets the turns that timers have had, as after something that no count shows. */
  public void disturb() {
    effects = -1;
  }

  /**
   * The timer that is next to have a turn, if one is owed any. Ask with every thread blocked, and
   * again after each turn.
   */
  public Optional<Turn> nextTurn() {
    long now = System.nanoTime();
    long seen = effectsInKafka.getAsLong() + OutsideCalls.EFFECTS.get();
    if (seen != effects) {
      effects = seen;
      lastEffect = now;
      turns.clear();
    }
    return Alarms.pending().stream()
        .filter(this::isOwed)
        .min(Comparator.comparingLong(alarm -> alarm.due))
        .map(alarm -> new Turn(alarm.place, Duration.ofNanos(Math.max(0, alarm.due - now))));
  }

  /** How long ago the last effect was, as {@link #nextTurn} last saw it. */
  public Duration sinceLastEffect() {
    return Duration.ofNanos(System.nanoTime() - lastEffect);
  }

  /** A timer that was set at this class and method, and how far off it is. */
  public record Turn(String place, Duration in) {}

  private boolean isOwed(Alarm alarm) {
    Turns timer =
        turns.computeIfAbsent(
            alarm.place + (alarm.periodic ? alarm.delay : ""), place -> new Turns());
    if (timer.lastDue != 0 && timer.lastDue <= System.nanoTime()) {
      timer.lastDue = 0;
      timer.had = alarm.delay > timer.delay + timer.delay / 4 ? 0 : timer.had + 1;
    }
    boolean inReach =
        alarm.due - lastEffect <= LONGEST_REST
            && (alarm.periodic
                ? alarm.due - System.nanoTime() <= LONGEST_PERIOD
                : alarm.delay <= LONGEST_DELAY);
    // An alarm from before the last effect has had no turn, however many its neighbours have had.
    boolean owed =
        timer.had < (alarm.periodic ? 1 : TURNS_OF_A_LOOP)
            || (!alarm.periodic && alarm.due - alarm.delay <= lastEffect);
    if (inReach && owed && (timer.lastDue == 0 || alarm.due < timer.lastDue)) {
      timer.lastDue = alarm.due;
      timer.delay = alarm.delay;
    }
    return inReach && owed;
  }
}

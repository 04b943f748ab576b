package dev.embeddedbroker.search.internal.trace;

import java.io.Serializable;
import java.util.Set;

/**
 * What a run had to work with.
 *
 * @param skipsTime whether idle time was skipped, so that a long fault costs little
 * @param canFreeze whether the threads of an instance could be stopped
 * @param usesAnotherProcess such as a database, whose clock no skipping moves
 * @param reusesTheBroker whether a change to a topic would outlast the run
 * @param timeoutsMillis the time-outs that the application's clients told the broker
 */
public record Surroundings(
    boolean skipsTime,
    boolean canFreeze,
    boolean hasRegistry,
    boolean usesAnotherProcess,
    boolean reusesTheBroker,
    Set<Integer> timeoutsMillis)
    implements Serializable {
  public static final Surroundings UNKNOWN =
      new Surroundings(false, false, false, false, false, Set.of());
}

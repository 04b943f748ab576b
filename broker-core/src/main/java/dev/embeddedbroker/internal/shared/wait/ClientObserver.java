package dev.embeddedbroker.internal.shared.wait;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Tells what clients are doing while their broker hears nothing from them. A {@link Backlog} has
 * the broker's facts, and all that a wait must know beyond them comes from here.
 */
public interface ClientObserver {
  /** The client ids of the broker's producers that hold records. */
  List<String> producersHolding(Backlog backlog);

  /** Work that consumers have passed on to other threads, each in a sentence. */
  List<String> workPassedOn(Backlog backlog);

  /** Whether nobody polls the consumer, unless it is the calling thread. */
  boolean isUnattended(Backlog.Unfinished consumer);

  /** Whether that cannot be told, so that the consumer is waited for but fails no reset. */
  default boolean mayBeUnattended(Backlog.Unfinished consumer) {
    return false;
  }

  /** Whether a consumer that has been sent every record is done with them, and will not commit. */
  boolean willNotCommit(Backlog.Unfinished consumer);

  /** As {@link #willNotCommit}, where only the work matters and the commit may yet come. */
  boolean isOnlyYetToCommit(Backlog.Unfinished consumer);

  /** Whether the clients that have no work by the backlog have none in truth. */
  boolean isQuiet(Backlog backlog);

  /** Whether a consumer may yet start for topics that perhaps nobody is meant to read. */
  boolean readerMayCome(Backlog backlog, Set<String> topics, Duration waited);

  /** How long unfinished work may show no progress before a wait gives up on it. */
  Duration patienceWithWork(Backlog backlog, Duration timeout);

  /** How long a wait lets traffic go on that no consumer has to read, and that may never stop. */
  Duration patienceWithTraffic();

  /**
   * Gives what a wait calls when it has nothing else to wait for. That lets the application's
   * timers have their turns, and returns true if none was owed one.
   */
  default BooleanSupplier timersOfOneWait(boolean slowOnesToo) {
    return () -> true;
  }

  /** The test is over, and these consumers were let off their commits. */
  default void testEnded(List<Backlog.Unfinished> uncommitted) {}
}

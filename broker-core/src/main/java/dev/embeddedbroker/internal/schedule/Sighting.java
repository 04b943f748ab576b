package dev.embeddedbroker.internal.schedule;

import java.util.Set;

/**
 * One request of an application that a fault could strike.
 *
 * @param step the first of the steps that it covers
 * @param timeoutMillis how long the producer of a write waits for an answer; else 0
 */
public record Sighting(Step step, int lastOrdinal, Set<Trait> traits, int timeoutMillis) {
  /** What decides which faults a real cluster could deal out here. */
  public enum Trait {
    /** It came from an instance that can be crashed. */
    OF_AN_INSTANCE,
    /** Its application is a member of a group. */
    IN_A_GROUP,
    /** One of those groups can be joined by a rival. */
    OPEN_TO_RIVALS,
    /** What it writes to or reads from has a replica on another node. */
    REPLICATED,
    TRANSACTIONAL,
    ACKS_ALL
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  public boolean covers(Step other) {
    return step.kind() == other.kind()
        && step.name().equals(other.name())
        && step.ordinal() <= other.ordinal()
        && other.ordinal() <= lastOrdinal;
  }
}

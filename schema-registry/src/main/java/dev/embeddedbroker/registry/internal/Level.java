package dev.embeddedbroker.registry.internal;

/** What a new version of a subject must be able to read, and be read by. */
enum Level {
  NONE,
  BACKWARD,
  BACKWARD_TRANSITIVE,
  FORWARD,
  FORWARD_TRANSITIVE,
  FULL,
  FULL_TRANSITIVE;

  /** How many of the latest versions count. */
  long depth() {
    return this == NONE ? 0 : name().endsWith("TRANSITIVE") ? Long.MAX_VALUE : 1;
  }

  boolean mustReadOld() {
    return !name().startsWith("FORWARD");
  }

  boolean mustBeReadByOld() {
    return !name().startsWith("BACKWARD");
  }
}

package dev.embeddedbroker.internal.shared.time;

/** When a wait ends. */
public interface Expiry {
  long nanosLeft();

  default boolean hasPassed() {
    return nanosLeft() == 0;
  }
}

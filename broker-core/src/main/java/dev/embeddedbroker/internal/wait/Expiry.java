package dev.embeddedbroker.internal.wait;

/** When a wait ends. */
public interface Expiry {
  long nanosLeft();

  default boolean hasPassed() {
    return nanosLeft() == 0;
  }
}

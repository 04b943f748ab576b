package dev.embeddedbroker.internal.time;

/** The time that clients keep, which a test cannot move. */
public interface RealTime {
  long wallMillis();

  /** Milliseconds from an arbitrary start. It never goes back. */
  long elapsedMillis();

  /**
   * Asks for a call of {@link BrokerTime#runDue()} after the delay, in place of any earlier ask.
   */
  void wakeAfter(long delayMillis);
}

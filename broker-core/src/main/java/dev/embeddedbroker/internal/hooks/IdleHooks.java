package dev.embeddedbroker.internal.hooks;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Tells a broker's waits what only a test framework knows. Any thread may use it. */
public interface IdleHooks {
  /** How long a wait lasts that is given no time-out. */
  Duration timeout();

  /** Returns whether the condition came true within the default time-out. */
  boolean until(BooleanSupplier condition);

  /** Makes every wait for idleness wait for this work too. Returns what ends that. */
  Runnable alsoAwait(OutsideWork work);

  /** Sets how producers that linger are made to send. It must not block for long. */
  void flushWith(Runnable action);

  /** Returns what ends the test, and with it the conditions that it has added. */
  Runnable beginTest();

  /** The client id is that of a producer that was made for the test. */
  void addTestProducer(String clientId);

  /** An id for a consumer that the test itself polls, whose unread records are nobody's work. */
  String newTestGroup();
}

package dev.embeddedbroker.junit;

import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Holds parallel tests until all of them are running. */
final class Meeting {
  // A phaser tells JUnit's fork-join pool that it blocks. Behind a plain barrier, the pool can
  // leave
  // the last test queued while a thread is idle.
  private final Phaser arrivals;

  Meeting(int tests) {
    arrivals = new Phaser(tests);
  }

  void await() throws InterruptedException, TimeoutException {
    arrivals.awaitAdvanceInterruptibly(
        arrivals.arrive(), Run.PATIENCE.toSeconds(), TimeUnit.SECONDS);
  }
}

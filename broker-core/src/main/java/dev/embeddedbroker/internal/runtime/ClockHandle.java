package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.BrokerClock;
import dev.embeddedbroker.internal.wait.Deadlines;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The embedded {@link BrokerClock}. */
final class ClockHandle implements BrokerClock {
  // A close takes a pass for the bytes before it, one for the end of the stream and one for the
  // news to travel up; TLS adds another.
  private static final int PASSES = 5;

  private final Loop loop;

  ClockHandle(Loop loop) {
    this.loop = loop;
  }

  @Override
  public Instant now() {
    return Instant.ofEpochMilli(loop.call(parts -> parts.domain.time().now()));
  }

  @Override
  public void advance(Duration duration) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException(
          "The clock cannot go back, but was told to advance by " + duration);
    }
    awaitPendingInput(loop);
    loop.change(parts -> parts.domain.time().advance(TimeUnit.MILLISECONDS.convert(duration)));
  }

  /**
   * Lets the broker read what clients have already written to their sockets, closes included. A
   * posted task may overtake input, but a timer runs only after the sockets have been polled.
   */
  static void awaitPendingInput(Loop loop) {
    for (int pass = 0; pass < PASSES; pass++) {
      Object timer = new Object();
      loop.change(parts -> parts.domain.time().scheduleInRealTime(timer, 0, () -> {}));
      loop.await(
          Deadlines.DEFAULT,
          parts -> parts.domain.time().isScheduled(timer) ? Optional.empty() : Optional.of(true),
          parts -> "The broker's timers have stalled");
    }
  }
}

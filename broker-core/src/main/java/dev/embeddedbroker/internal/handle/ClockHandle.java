package dev.embeddedbroker.internal.handle;

import dev.embeddedbroker.BrokerClock;
import dev.embeddedbroker.internal.loop.Loop;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** The embedded {@link BrokerClock}. */
public final class ClockHandle implements BrokerClock {

  private final Loop loop;

  public ClockHandle(Loop loop) {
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
    loop.readPendingInput();
    loop.change(parts -> parts.domain.time().advance(TimeUnit.MILLISECONDS.convert(duration)));
  }
}

package dev.embeddedbroker.internal.handle;

import dev.embeddedbroker.Fault;
import dev.embeddedbroker.internal.fault.ArmedFault;
import dev.embeddedbroker.internal.loop.Loop;
import dev.embeddedbroker.internal.loop.Wakeups;
import dev.embeddedbroker.internal.shared.text.Words;
import java.time.Duration;
import java.util.Optional;

/** The embedded {@link Fault}. */
final class FaultHandle implements Fault {
  private final Loop loop;
  private final ArmedFault fault;

  FaultHandle(Loop loop, ArmedFault fault) {
    this.loop = loop;
    this.fault = fault;
  }

  @Override
  public int hits() {
    return fault.hits();
  }

  @Override
  public void awaitHits(int count) {
    awaitHits(count, loop.defaultTimeout());
  }

  @Override
  public void awaitHits(int count, Duration timeout) {
    if (count < 0) {
      throw new IllegalArgumentException("Cannot wait for " + count + " hits");
    }
    loop.await(
        Wakeups.ANYTHING,
        timeout,
        parts -> Optional.of(fault.hits()).filter(hits -> hits >= count),
        parts ->
            "The fault <"
                + fault
                + "> hit "
                + fault.hits()
                + " time(s), not "
                + count
                + ", within "
                + Words.duration(timeout)
                + ". "
                + fault.seenInstead(parts.journal.requests()));
  }

  @Override
  public Fault optional() {
    loop.change(parts -> fault.makeOptional());
    return this;
  }

  @Override
  public void release() {
    loop.change(parts -> fault.release());
  }

  @Override
  public void remove() {
    if (!loop.isClosed()) {
      loop.change(parts -> fault.remove());
    }
  }

  @Override
  public String toString() {
    return fault.toString();
  }
}

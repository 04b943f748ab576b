package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.internal.net.BrokerThread;
import dev.embeddedbroker.internal.time.BrokerTime;
import dev.embeddedbroker.internal.time.RealTime;

/** The system's clocks, with wake-ups on the broker's thread. */
final class LoopTime implements RealTime {
  private final BrokerTime brokerTime = new BrokerTime(this);
  private final BrokerThread thread;
  private final Loop loop;

  LoopTime(BrokerThread thread, Loop loop) {
    this.thread = thread;
    this.loop = loop;
  }

  BrokerTime brokerTime() {
    return brokerTime;
  }

  @Override
  public long wallMillis() {
    return System.currentTimeMillis();
  }

  @Override
  public long elapsedMillis() {
    return Math.floorDiv(System.nanoTime(), 1_000_000);
  }

  @Override
  public void wakeAfter(long delayMillis) {
    thread.setAlarm(
        delayMillis,
        () -> {
          try {
            brokerTime.runDue();
          } catch (RuntimeException | Error bug) {
            loop.keepBug(bug);
          }
          loop.changed();
        });
  }
}

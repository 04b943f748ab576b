package dev.embeddedbroker.internal.loop;

import dev.embeddedbroker.internal.net.BrokerThread;
import dev.embeddedbroker.internal.time.BrokerTime;
import dev.embeddedbroker.internal.time.RealTime;

/**
 * The system's clocks, with wake-ups on the broker's thread. Time in which the JVM stood still, as
 * at a breakpoint, does not elapse: the clients stood still too, and could not have sent a
 * heartbeat.
 */
final class LoopTime implements RealTime {
  // A standstill shows as an alarm that is late, so one is never far off while a timer is set.
  private static final long LONGEST_ALARM_MILLIS = 500;
  private static final long STANDSTILL_MILLIS = 1000;
  private static final long NO_ALARM = Long.MAX_VALUE;

  private final BrokerTime brokerTime = new BrokerTime(this);
  private final BrokerThread thread;
  private final Loop loop;
  private long alarmDue = NO_ALARM;
  private long alarmsSet;
  private long stoodStill;
  private long lastReading = Long.MIN_VALUE;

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
    long now = Math.floorDiv(System.nanoTime(), 1_000_000) - stoodStill;
    if (alarmDue != NO_ALARM && now - alarmDue > STANDSTILL_MILLIS) {
      // The clock may have been read since the alarm fell due, and must not go back.
      long resumesAt = Math.max(alarmDue, lastReading);
      stoodStill += now - resumesAt;
      alarmDue = resumesAt;
      now = resumesAt;
    }
    lastReading = now;
    return now;
  }

  @Override
  public void wakeAfter(long delayMillis) {
    long delay = Math.min(delayMillis, LONGEST_ALARM_MILLIS);
    alarmDue = elapsedMillis() + delay;
    long number = ++alarmsSet;
    thread.setAlarm(
        delay,
        () -> {
          // The JVM may also stop while the timers run, so this alarm counts until the next is set.
          alarmDue = elapsedMillis();
          try {
            brokerTime.runDue();
          } catch (RuntimeException | Error bug) {
            loop.keepBug(bug);
          }
          if (alarmsSet == number) {
            alarmDue = NO_ALARM;
          }
          loop.changed();
        });
  }
}

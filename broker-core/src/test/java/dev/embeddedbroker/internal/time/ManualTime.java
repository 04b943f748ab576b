package dev.embeddedbroker.internal.time;

/** Real time that passes only when a test says so. */
public final class ManualTime implements RealTime {
  private final BrokerTime brokerTime = new BrokerTime(this);
  private long elapsed;
  private long wakeAt = Long.MAX_VALUE;

  public BrokerTime brokerTime() {
    return brokerTime;
  }

  /** Lets real time pass, which every timer counts, unlike a jump of the broker's clock. */
  public void pass(long millis) {
    long end = elapsed + millis;
    while (wakeAt <= end) {
      elapsed = wakeAt;
      wakeAt = Long.MAX_VALUE;
      brokerTime.runDue();
    }
    elapsed = end;
  }

  @Override
  public long wallMillis() {
    return 1_700_000_000_000L + elapsed;
  }

  @Override
  public long elapsedMillis() {
    return elapsed;
  }

  @Override
  public void wakeAfter(long delayMillis) {
    wakeAt = elapsed + delayMillis;
  }
}

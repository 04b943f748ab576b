package dev.embeddedbroker.internal.group.share;

import dev.embeddedbroker.internal.time.BrokerTime;

/** One member's hold on some offsets. Its timer runs for as long as it holds any. */
final class RecordLock {
  private final String memberId;
  private final BrokerTime time;
  private final long millis;
  private final java.util.function.Consumer<RecordLock> onExpiry;
  private long offsets;

  RecordLock(
      String memberId,
      BrokerTime time,
      long millis,
      java.util.function.Consumer<RecordLock> onExpiry) {
    this.memberId = memberId;
    this.time = time;
    this.millis = millis;
    this.onExpiry = onExpiry;
  }

  String memberId() {
    return memberId;
  }

  void count(long change) {
    if (offsets == 0) {
      time.schedule(this, millis, () -> onExpiry.accept(this));
    }
    offsets += change;
    if (offsets == 0) {
      time.cancel(this);
    }
  }
}

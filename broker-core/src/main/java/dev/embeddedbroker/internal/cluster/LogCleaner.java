package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.CleanupPolicy;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.log.Retention;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Runs retention and compaction: when a test moves the clock, and now and then in real time.
 *
 * <p>A run in real time comes at a moment that no test controls. So it spares what has been stored
 * for less than {@code log.retention.check.interval.ms}, however old its timestamps are, and
 * compacts sooner only for a topic whose segment settings ask for that.
 */
public final class LogCleaner implements ClusterListener {
  private final Settings broker;
  private final BrokerTime time;
  private final Set<Partition> withRecords = new LinkedHashSet<>();

  public LogCleaner(Settings broker, BrokerTime time) {
    this.broker = broker;
    this.time = time;
  }

  @Override
  public void appended(Partition partition, Batch batch) {
    if (withRecords.add(partition) && !time.isScheduled(this)) {
      schedule();
    }
  }

  @Override
  public void topicDeleted(ClusterTopic topic) {
    topic.partitions().forEach(withRecords::remove);
    stopIfIdle();
  }

  /** The test chose this moment, so what it has just outlived goes with no further grace. */
  public void clockJumped() {
    clean(Occasion.JUMP);
  }

  // In real time, so that a jump of any length costs one run.
  private void schedule() {
    long delay = Math.min(checkInterval(), Math.max(1, broker.getLong("log.cleaner.backoff.ms")));
    time.scheduleInRealTime(
        this,
        delay,
        () -> {
          schedule();
          clean(Occasion.TIMER);
        });
  }

  private void clean(Occasion occasion) {
    long now = time.now();
    long storedBy = now - checkInterval();
    for (Partition partition : withRecords) {
      Settings topic = partition.topic().config();
      PartitionLog log = partition.log();
      if (CleanupPolicy.DELETE.appliesTo(topic)) {
        boolean jump = occasion == Occasion.JUMP;
        long outlived = now - Math.max(0, topic.getLong("retention.ms"));
        Retention.deleteExpired(log, topic, now, jump ? Math.max(storedBy, outlived) : storedBy);
        Retention.deleteExcess(log, topic, jump ? now : storedBy);
      }
      if (CleanupPolicy.COMPACT.appliesTo(topic) && broker.getBoolean("log.cleaner.enable")) {
        log.compactor().compactIfDue(topic, now, storedBy);
      }
    }
    withRecords.removeIf(partition -> partition.log().sizeInBytes() == 0);
    stopIfIdle();
  }

  private void stopIfIdle() {
    if (withRecords.isEmpty()) {
      time.cancel(this);
    }
  }

  private long checkInterval() {
    return broker.getLong("log.retention.check.interval.ms");
  }

  private enum Occasion {
    JUMP,
    TIMER
  }
}

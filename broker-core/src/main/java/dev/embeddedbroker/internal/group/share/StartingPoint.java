package dev.embeddedbroker.internal.group.share;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.OffsetSearch;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.time.Duration;

/** Where {@code share.auto.offset.reset} puts a group that has no place in a partition yet. */
final class StartingPoint {
  private static final String CONFIG = "share.auto.offset.reset";
  private static final String BY_DURATION = "by_duration:";

  private StartingPoint() {}

  static boolean isLatest(Settings group) {
    return group.getString(CONFIG).equals("latest");
  }

  static long of(Partition partition, Settings group, BrokerTime time) {
    String strategy = group.getString(CONFIG);
    PartitionLog log = partition.log();
    if (!strategy.startsWith(BY_DURATION)) {
      return isLatest(group) ? log.highWatermark() : log.startOffset();
    }
    Duration age = Duration.parse(strategy.substring(BY_DURATION.length()));
    long since = age.getSeconds() > time.now() / 1000 ? 0 : time.now() - age.toMillis();
    for (Batch batch : log.batchesFrom(log.startOffset())) {
      // Its producer stamped it in real time, which was behind the broker's clock by this much.
      long stamp = since - batch.clockOffset();
      OffsetSearch.Found found =
          batch.maxTimestamp() < stamp ? null : OffsetSearch.firstAtOrAfter(log, stamp);
      if (found != null) {
        return Math.max(found.offset(), batch.baseOffset());
      }
    }
    throw new Refusal(ErrorCode.OFFSET_NOT_AVAILABLE);
  }
}

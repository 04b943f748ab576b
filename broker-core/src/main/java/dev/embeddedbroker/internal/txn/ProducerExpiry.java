package dev.embeddedbroker.internal.txn;

import dev.embeddedbroker.internal.cluster.ClusterListener;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** Makes partitions forget the producers that have been idle for producer.id.expiration.ms. */
public final class ProducerExpiry implements ClusterListener {
  private final Set<Partition> watched = new HashSet<>();
  private final Settings config;
  private final BrokerTime time;
  private boolean checkIsNear;

  public ProducerExpiry(Settings config, BrokerTime time) {
    this.config = config;
    this.time = time;
  }

  @Override
  public void appended(Partition partition, Batch batch) {
    if (batch.producerId() < 0) {
      return;
    }
    watched.add(partition);
    if (!checkIsNear) {
      checkIsNear = true;
      checkAfter(0);
    }
  }

  @Override
  public void topicDeleted(ClusterTopic topic) {
    topic.partitions().forEach(watched::remove);
  }

  private void check() {
    checkIsNear = false;
    long cutoff = time.now() - config.getInt("producer.id.expiration.ms");
    long oldest = Long.MAX_VALUE;
    for (Partition partition : List.copyOf(watched)) {
      OptionalLong lastWrite = partition.log().producers().forgetIdleSince(cutoff);
      if (lastWrite.isPresent()) {
        oldest = Math.min(oldest, lastWrite.getAsLong());
      } else {
        watched.remove(partition);
      }
    }
    // Checks that could find nothing are skipped, so that a long jump of the clock stays cheap.
    if (!watched.isEmpty()) {
      checkAfter(oldest - cutoff);
    }
  }

  private void checkAfter(long millis) {
    int interval = config.getInt("producer.id.expiration.check.interval.ms");
    time.schedule(this, Math.max(millis, interval), this::check);
  }
}

package dev.embeddedbroker.internal.handle;

import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.cluster.RemovedBatches;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.log.TransactionIndex;
import dev.embeddedbroker.internal.loop.Assembly;
import dev.embeddedbroker.internal.loop.Loop;
import dev.embeddedbroker.internal.shared.wait.EndChecks;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** All that came to a topic of the embedded broker, whether or not a consumer could read it now. */
record TopicArrivals(Loop loop, String topicName, boolean committedOnly)
    implements EndChecks.Arrivals {
  @Override
  public Optional<String> visit(boolean atEnd, Consumer<StoredRecord> visitor) {
    TopicSnapshot snapshot = new TopicSnapshot();
    Optional<String> gap = loop.call(parts -> pick(parts, atEnd, snapshot));
    snapshot.visit(() -> true, visitor);
    return gap;
  }

  private Optional<String> pick(Assembly parts, boolean atEnd, TopicSnapshot snapshot) {
    for (RemovedBatches.Removed removed : parts.removed.of(topicName)) {
      if (!committedOnly || !removed.aborted()) {
        snapshot.add(removed.partition(), 0, removed.batch());
      }
    }
    // A transaction that the test holds open is the test's doing, and one that it left open is not.
    boolean openCounts = atEnd && !parts.backlog().held();
    ClusterTopic topic = parts.domain.cluster().topic(topicName);
    for (Partition partition : topic == null ? List.<Partition>of() : topic.partitions()) {
      PartitionLog log = partition.log();
      for (Batch batch : log.batchesFrom(log.startOffset())) {
        if (!batch.isControl()
            && (!committedOnly || counts(log.transactions(), batch, openCounts))) {
          snapshot.add(
              partition.id(), parts.removed.cameInThisTest(batch) ? 0 : log.startOffset(), batch);
        }
      }
    }
    return parts.removed.gapIn(topicName);
  }

  private static boolean counts(TransactionIndex transactions, Batch batch, boolean openCounts) {
    boolean open =
        batch.isTransactional()
            && batch.baseOffset()
                >= transactions.open().getOrDefault(batch.producerId(), Long.MAX_VALUE);
    return open ? openCounts : !transactions.isAborted(batch);
  }
}

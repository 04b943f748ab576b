package dev.embeddedbroker.internal.handle;

import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.loop.Assembly;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;

/** Picks a topic's batches for one wait, each once, without walking the whole log every time. */
final class NewBatches {
  private final String topicName;
  private final BiPredicate<PartitionLog, Batch> wanted;
  private final Map<Partition, Long> settledBelow = new HashMap<>();
  private final Set<Long> pickedArrivals = new HashSet<>();

  NewBatches(String topicName, BiPredicate<PartitionLog, Batch> wanted) {
    this.topicName = topicName;
    this.wanted = wanted;
  }

  TopicSnapshot next(Assembly parts) {
    return TopicSnapshot.of(
        parts.domain.cluster().topic(topicName),
        this::resumeAt,
        (log, batch) -> wanted.test(log, batch) && pickedArrivals.add(batch.arrival()));
  }

  // A batch above the last stable offset may yet be committed, so it is looked at again.
  private long resumeAt(Partition partition) {
    Long before = settledBelow.put(partition, partition.log().lastStableOffset());
    return before == null ? 0 : before;
  }
}

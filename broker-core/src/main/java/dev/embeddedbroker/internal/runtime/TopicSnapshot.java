package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.HeaderValue;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.log.RecordValue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Batches picked on the broker's thread, to be decoded on the caller's. */
final class TopicSnapshot {
  private final List<Picked> picked = new ArrayList<>();

  TopicSnapshot(
      @Nullable ClusterTopic topic,
      ToLongFunction<Partition> from,
      BiPredicate<PartitionLog, Batch> wanted) {
    for (Partition partition : topic == null ? List.<Partition>of() : topic.partitions()) {
      PartitionLog log = partition.log();
      for (Batch batch :
          log.batchesFrom(Math.max(log.startOffset(), from.applyAsLong(partition)))) {
        if (wanted.test(log, batch)) {
          picked.add(new Picked(partition.id(), log.startOffset(), batch));
        }
      }
    }
  }

  /** The records in order of arrival. */
  List<StoredRecord> decode() {
    picked.sort(Comparator.comparingLong(each -> each.batch.arrival()));
    List<StoredRecord> records = new ArrayList<>();
    for (Picked each : picked) {
      each.batch.forEachRecord(
          record -> {
            if (record.offset() >= each.startOffset) {
              List<HeaderValue> headers =
                  Arrays.stream(record.headers())
                      .map(header -> new HeaderValue(header.key(), header.value()))
                      .toList();
              records.add(
                  new RecordValue(
                      each.partition,
                      record.offset(),
                      record.timestamp(),
                      copy(record.key()),
                      copy(record.value()),
                      headers));
            }
          });
    }
    return Collections.unmodifiableList(records);
  }

  private static byte @Nullable [] copy(@Nullable ByteBuffer buffer) {
    if (buffer == null) {
      return null;
    }
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    return bytes;
  }

  private record Picked(PartitionId partition, long startOffset, Batch batch) {}
}

package dev.embeddedbroker.internal.handle;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.shared.handle.HeaderValue;
import dev.embeddedbroker.internal.shared.handle.RecordValue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Batches picked on the broker's thread, to be decoded on the caller's. */
final class TopicSnapshot {
  // By arrival, which a batch keeps when compaction rewrites it.
  private final SortedMap<Long, Picked> picked = new TreeMap<>();

  /** Picks the wanted batches of each partition from an offset on. */
  static TopicSnapshot of(
      @Nullable ClusterTopic topic,
      ToLongFunction<Partition> from,
      BiPredicate<PartitionLog, Batch> wanted) {
    TopicSnapshot snapshot = new TopicSnapshot();
    for (Partition partition : topic == null ? List.<Partition>of() : topic.partitions()) {
      PartitionLog log = partition.log();
      for (Batch batch :
          log.batchesFrom(Math.max(log.startOffset(), from.applyAsLong(partition)))) {
        if (wanted.test(log, batch)) {
          snapshot.add(partition.id(), log.startOffset(), batch);
        }
      }
    }
    return snapshot;
  }

  /** Of two forms of one batch, the first counts. */
  void add(PartitionId partition, long startOffset, Batch batch) {
    picked.putIfAbsent(batch.arrival(), new Picked(partition, startOffset, batch));
  }

  /** The records in order of arrival. */
  List<StoredRecord> decode() {
    List<StoredRecord> records = new ArrayList<>();
    visit(() -> true, records::add);
    return Collections.unmodifiableList(records);
  }

  /** Decodes one record at a time, in order of arrival, so the topic is never in memory whole. */
  void visit(BooleanSupplier wantsMore, Consumer<StoredRecord> visitor) {
    for (Picked each : picked.values()) {
      if (!wantsMore.getAsBoolean()) {
        return;
      }
      each.batch.forEachRecord(
          record -> {
            if (record.offset() >= each.startOffset) {
              List<HeaderValue> headers =
                  Arrays.stream(record.headers())
                      .map(header -> new HeaderValue(header.key(), header.value()))
                      .toList();
              visitor.accept(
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

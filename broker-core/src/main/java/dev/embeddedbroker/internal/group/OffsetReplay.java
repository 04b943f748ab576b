package dev.embeddedbroker.internal.group;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.log.Batch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.coordinator.group.generated.OffsetCommitKey;
import org.apache.kafka.coordinator.group.generated.OffsetCommitValue;
import org.jspecify.annotations.Nullable;

/**
 * Reads the commits of a partition of {@code __consumer_offsets}, as a coordinator does when it
 * loads.
 */
final class OffsetReplay {
  private OffsetReplay() {}

  /**
   * @param offset null for a tombstone
   */
  record Entry(String groupId, PartitionId partition, @Nullable CommittedOffset offset) {}

  static List<Entry> entriesOf(Batch batch) {
    List<Entry> entries = new ArrayList<>();
    batch.forEachRecord(
        record -> {
          ByteBuffer keyBytes = record.key();
          if (keyBytes != null
              && keyBytes.remaining() > Short.BYTES
              && keyBytes.getShort() == new OffsetCommitKey().apiKey()) {
            OffsetCommitKey key = new OffsetCommitKey(new ByteBufferAccessor(keyBytes), (short) 0);
            entries.add(
                new Entry(
                    key.group(),
                    new PartitionId(key.topic(), key.partition()),
                    record.hasValue() ? offsetIn(record.value()) : null));
          }
        });
    return entries;
  }

  private static CommittedOffset offsetIn(ByteBuffer bytes) {
    short version = bytes.getShort();
    OffsetCommitValue value = new OffsetCommitValue(new ByteBufferAccessor(bytes), version);
    return new CommittedOffset(
        value.offset(),
        value.leaderEpoch(),
        value.metadata(),
        value.commitTimestamp(),
        value.expireTimestamp(),
        value.topicId());
  }
}

package dev.embeddedbroker.internal.group.share;

import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.group.Groups;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.coordinator.share.generated.ShareSnapshotKey;
import org.apache.kafka.coordinator.share.generated.ShareSnapshotValue;

/**
 * Writes one share partition's state to {@code __share_group_state}, each time as a whole snapshot.
 */
final class ShareStateLog {
  private static final byte AVAILABLE = 0;
  private static final byte ACKNOWLEDGED = 2;

  private final Groups groups;
  private final ShareSnapshotKey key;
  private int snapshots;
  private int stateEpoch;

  ShareStateLog(Groups groups, String groupId, Partition partition) {
    this.groups = groups;
    this.key =
        new ShareSnapshotKey()
            .setGroupId(groupId)
            .setTopicId(partition.topic().id())
            .setPartition(partition.index());
  }

  void restarted(int groupEpoch, int leaderEpoch, long start) {
    stateEpoch = groupEpoch;
    write(leaderEpoch, start, 0, List.of());
  }

  /** A lock is never stored, and neither is the delivery that it is for. */
  void write(int leaderEpoch, long start, long finished, Collection<Span> spans) {
    long now = groups.time().now();
    ShareSnapshotValue value =
        new ShareSnapshotValue()
            .setSnapshotEpoch(snapshots++)
            .setStateEpoch(stateEpoch)
            .setLeaderEpoch(leaderEpoch)
            .setStartOffset(start)
            .setDeliveryCompleteCount(start < 0 ? -1 : (int) finished)
            .setCreateTimestamp(now)
            .setWriteTimestamp(now);
    for (Span span : spans) {
      int ended = span.deliveries - (span.lock == null ? 0 : 1);
      if (span.finished || ended > 0) {
        value
            .stateBatches()
            .add(
                new ShareSnapshotValue.StateBatch()
                    .setFirstOffset(span.first)
                    .setLastOffset(span.last)
                    .setDeliveryState(span.finished ? ACKNOWLEDGED : AVAILABLE)
                    .setDeliveryCount((short) ended));
      }
    }
    groups.log().writeShareState(home(), groups.log().entry(key, value, 0));
  }

  void erase() {
    groups.log().writeShareState(home(), groups.log().tombstone(key));
  }

  private String home() {
    return key.groupId() + ":" + key.topicId() + ":" + key.partition();
  }
}

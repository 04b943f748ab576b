package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.group.CommittedOffset;
import dev.embeddedbroker.internal.group.Groups;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** What the two requests that commit offsets have in common. */
record Commit(String groupId, String memberId, Map<PartitionId, Long> offsets) {

  /** Returns null for any other request. */
  static @Nullable Commit of(ApiMessage request, Cluster cluster) {
    Map<PartitionId, Long> offsets = new HashMap<>();
    if (request instanceof OffsetCommitRequestData commit) {
      for (var topic : commit.topics()) {
        String name = Layout.topicName(topic.name(), topic.topicId(), cluster);
        topic
            .partitions()
            .forEach(
                p -> offsets.put(new PartitionId(name, p.partitionIndex()), p.committedOffset()));
      }
      return new Commit(commit.groupId(), commit.memberId(), offsets);
    }
    if (request instanceof TxnOffsetCommitRequestData commit) {
      for (var topic : commit.topics()) {
        String name = Layout.topicName(topic.name(), topic.topicId(), cluster);
        topic
            .partitions()
            .forEach(
                p -> offsets.put(new PartitionId(name, p.partitionIndex()), p.committedOffset()));
      }
      return new Commit(commit.groupId(), commit.memberId(), offsets);
    }
    return null;
  }

  /** Whether a record lies between the group's offsets and these, as none does when it idles. */
  boolean coversNewRecords(Groups groups) {
    for (var entry : offsets.entrySet()) {
      Partition partition = groups.cluster().partition(entry.getKey());
      CommittedOffset last = groups.offsets().find(groupId, entry.getKey());
      if (partition != null
          && partition.log().countCommittedFrom(last == null ? 0 : last.offset())
              > partition.log().countCommittedFrom(entry.getValue())) {
        return true;
      }
    }
    return false;
  }
}

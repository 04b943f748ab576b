package dev.embeddedbroker.internal.group;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterListener;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.Batches;
import dev.embeddedbroker.internal.log.TransactionEnd;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.coordinator.group.generated.OffsetCommitKey;
import org.apache.kafka.coordinator.group.generated.OffsetCommitValue;
import org.jspecify.annotations.Nullable;

/** The committed offsets of all groups, and those that wait for a transaction to end. */
public final class Offsets implements ClusterListener {
  private final Map<String, Map<PartitionId, Written>> committed = new HashMap<>();
  private final Map<String, Map<Long, Map<PartitionId, Written>>> pending = new HashMap<>();
  private final Cluster cluster;
  private final GroupLog log;
  private final GroupListener listener;
  private long writes;

  public Offsets(Cluster cluster, GroupLog log, GroupListener listener) {
    this.cluster = cluster;
    this.log = log;
    this.listener = listener;
  }

  public @Nullable CommittedOffset find(String groupId, PartitionId partition) {
    Written written = committed.getOrDefault(groupId, Map.of()).get(partition);
    return written == null ? null : written.offset;
  }

  /** A sorted copy of the group's commits. */
  public SortedMap<PartitionId, CommittedOffset> of(String groupId) {
    SortedMap<PartitionId, CommittedOffset> copy = new TreeMap<>();
    committed
        .getOrDefault(groupId, Map.of())
        .forEach((partition, written) -> copy.put(partition, written.offset));
    return copy;
  }

  public boolean isPending(String groupId, PartitionId partition) {
    return pending.getOrDefault(groupId, Map.of()).values().stream()
        .anyMatch(offsets -> offsets.containsKey(partition));
  }

  /** Whether the group has a commit or waits for one. */
  public boolean hasAny(String groupId) {
    return committed.containsKey(groupId) || pending.containsKey(groupId);
  }

  public void commit(String groupId, Map<PartitionId, CommittedOffset> offsets) {
    log.write(groupId, fitting(groupId, offsets));
    apply(groupId, inOrder(offsets));
  }

  /** The offsets take effect when a commit marker reaches the group's partition of the log. */
  public void commitInTransaction(
      String groupId,
      long producerId,
      short producerEpoch,
      Map<PartitionId, CommittedOffset> offsets) {
    if (offsets.isEmpty()) {
      return;
    }
    log.append(
        groupId, Batches.transactional(producerId, producerEpoch, fitting(groupId, offsets)));
    pending
        .computeIfAbsent(groupId, id -> new HashMap<>())
        .computeIfAbsent(producerId, id -> new HashMap<>())
        .putAll(inOrder(offsets));
  }

  /** Deletes the group's offsets on the chosen partitions, pending ones too. */
  public void delete(String groupId, Predicate<PartitionId> chosen) {
    List<Map<PartitionId, Written>> tables =
        new ArrayList<>(pending.getOrDefault(groupId, Map.of()).values());
    tables.add(committed.getOrDefault(groupId, new HashMap<>()));
    Set<PartitionId> deleted = new TreeSet<>();
    for (Map<PartitionId, Written> table : tables) {
      table.keySet().stream().filter(chosen).forEach(deleted::add);
    }
    tables.forEach(table -> table.keySet().removeAll(deleted));
    committed.remove(groupId, Map.of());
    log.write(
        groupId,
        deleted.stream().map(partition -> log.tombstone(key(groupId, partition))).toList());
  }

  @Override
  public void topicDeleted(ClusterTopic topic) {
    Set<String> groupIds = new TreeSet<>(committed.keySet());
    groupIds.addAll(pending.keySet());
    groupIds.forEach(
        groupId -> delete(groupId, partition -> partition.topic().equals(topic.name())));
  }

  @Override
  public void appended(Partition partition, Batch batch) {
    if (!batch.isControl() || !partition.id().topic().equals(InternalTopic.OFFSETS.topicName())) {
      return;
    }
    for (var group : List.copyOf(pending.entrySet())) {
      if (cluster.homeOf(InternalTopic.OFFSETS, group.getKey()) != partition) {
        continue;
      }
      Map<PartitionId, Written> ended = group.getValue().remove(batch.producerId());
      pending.remove(group.getKey(), Map.of());
      if (ended != null && Batches.endOf(batch) == TransactionEnd.COMMIT) {
        apply(group.getKey(), ended);
      }
    }
  }

  /** The commits are those of the new leader's log. */
  @Override
  public void batchesLost(Partition partition, List<Batch> lost) {
    if (!partition.id().topic().equals(InternalTopic.OFFSETS.topicName())) {
      return;
    }
    committed
        .keySet()
        .removeIf(groupId -> cluster.homeOf(InternalTopic.OFFSETS, groupId) == partition);
    pending
        .keySet()
        .removeIf(groupId -> cluster.homeOf(InternalTopic.OFFSETS, groupId) == partition);
    for (Batch batch : partition.log().batchesFrom(0)) {
      if (!batch.isControl()) {
        OffsetReplay.entriesOf(batch).forEach(entry -> replay(batch, entry));
      } else if (batch.recordCount() > 0) {
        appended(partition, batch);
      }
    }
  }

  private void replay(Batch batch, OffsetReplay.Entry entry) {
    CommittedOffset offset = entry.offset();
    if (offset == null || cluster.partition(entry.partition()) == null) {
      committed.getOrDefault(entry.groupId(), new HashMap<>()).remove(entry.partition());
      committed.remove(entry.groupId(), Map.of());
    } else if (batch.isTransactional()) {
      pending
          .computeIfAbsent(entry.groupId(), id -> new HashMap<>())
          .computeIfAbsent(batch.producerId(), id -> new HashMap<>())
          .put(entry.partition(), new Written(offset, writes++));
    } else {
      apply(entry.groupId(), inOrder(Map.of(entry.partition(), offset)));
    }
  }

  private Map<PartitionId, Written> inOrder(Map<PartitionId, CommittedOffset> offsets) {
    Map<PartitionId, Written> written = new LinkedHashMap<>();
    offsets.forEach((partition, offset) -> written.put(partition, new Written(offset, writes++)));
    return written;
  }

  // The later write wins, as it would in the compacted log, even if its transaction ended first.
  private void apply(String groupId, Map<PartitionId, Written> commit) {
    Map<PartitionId, Long> applied = new LinkedHashMap<>();
    commit.forEach(
        (partition, written) -> {
          Map<PartitionId, Written> table =
              committed.computeIfAbsent(groupId, id -> new HashMap<>());
          Written current = table.get(partition);
          if (current == null || current.order < written.order) {
            table.put(partition, written);
            applied.put(partition, written.offset.offset());
          }
        });
    if (!applied.isEmpty()) {
      listener.offsetsCommitted(groupId, applied);
    }
  }

  private List<SimpleRecord> fitting(String groupId, Map<PartitionId, CommittedOffset> offsets) {
    List<SimpleRecord> entries = entries(groupId, offsets);
    if (!entries.isEmpty() && !log.fits(groupId, entries)) {
      throw new Refusal(ErrorCode.UNKNOWN_SERVER_ERROR);
    }
    return entries;
  }

  private List<SimpleRecord> entries(String groupId, Map<PartitionId, CommittedOffset> offsets) {
    List<SimpleRecord> entries = new ArrayList<>();
    offsets.forEach(
        (partition, offset) -> {
          OffsetCommitValue value =
              new OffsetCommitValue()
                  .setOffset(offset.offset())
                  .setLeaderEpoch(offset.leaderEpoch())
                  .setMetadata(offset.metadata())
                  .setCommitTimestamp(offset.committedAt())
                  .setExpireTimestamp(offset.expiresAt())
                  .setTopicId(offset.topicId());
          // Only version 1 has a field for an expiry that the client chose.
          entries.add(log.entry(key(groupId, partition), value, offset.expiresAt() == -1 ? 4 : 1));
        });
    return entries;
  }

  private static OffsetCommitKey key(String groupId, PartitionId partition) {
    return new OffsetCommitKey()
        .setGroup(groupId)
        .setTopic(partition.topic())
        .setPartition(partition.partition());
  }

  private record Written(CommittedOffset offset, long order) {}
}

package dev.embeddedbroker.internal.history;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.group.CommittedOffset;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.log.PartitionLog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.jspecify.annotations.Nullable;

/**
 * Which clients read which partitions, and which of them began at the end. Asking for the end
 * proves nothing, as {@code endOffsets()} does so too: the client's first fetch must start there.
 */
public final class Readers {
  private static final int MOST_PARTITIONS = 50_000;
  private static final int MOST_CLIENTS = 2000;
  private static final Start ELSEWHERE = new Start(-1, 0, true);

  // In order of use, so that clients that have gone are forgotten first.
  private final Map<String, Map<PartitionId, Start>> byClient =
      new LinkedHashMap<>(16, 0.75f, true);
  private final Groups groups;
  private final Deliveries deliveries;
  private int size;

  /** A client began after records that it has not read since. */
  public record LateStart(String clientId, List<PartitionId> partitions, long records) {}

  private record Start(long offset, long skipped, boolean fetched) {}

  Readers(Groups groups, Deliveries deliveries) {
    this.groups = groups;
    this.deliveries = deliveries;
  }

  void listed(String clientId, ListOffsetsRequestData request, ListOffsetsResponseData response) {
    Set<PartitionId> latest = new HashSet<>();
    for (ListOffsetsRequestData.ListOffsetsTopic topic : request.topics()) {
      for (ListOffsetsRequestData.ListOffsetsPartition asked : topic.partitions()) {
        if (asked.timestamp() == -1) {
          latest.add(new PartitionId(topic.name(), asked.partitionIndex()));
        }
      }
    }
    for (ListOffsetsResponseData.ListOffsetsTopicResponse topic : response.topics()) {
      for (ListOffsetsResponseData.ListOffsetsPartitionResponse answer : topic.partitions()) {
        Partition partition = groups.cluster().partition(topic.name(), answer.partitionIndex());
        if (partition != null && answer.offset() > 0 && latest.contains(partition.id())) {
          askedForEnd(clientId, partition, answer.offset());
        }
      }
    }
  }

  void fetching(String clientId, FetchRequestData request) {
    Cluster cluster = groups.cluster();
    for (FetchRequestData.FetchTopic asked : request.topics()) {
      ClusterTopic topic = cluster.topic(asked.topic(), asked.topicId());
      for (FetchRequestData.FetchPartition wanted : asked.partitions()) {
        Partition partition = topic == null ? null : topic.partition(wanted.partition());
        if (partition != null) {
          fetching(clientId, partition.id(), wanted.fetchOffset());
        }
      }
    }
  }

  public List<LateStart> lateStarts() {
    List<LateStart> late = new ArrayList<>();
    new TreeMap<>(byClient)
        .forEach(
            (clientId, starts) -> {
              Map<PartitionId, Start> skips = new TreeMap<>(starts);
              skips.values().removeIf(start -> !start.fetched || start.skipped == 0);
              if (!skips.isEmpty()) {
                late.add(
                    new LateStart(
                        clientId,
                        List.copyOf(skips.keySet()),
                        skips.values().stream().mapToLong(Start::skipped).sum()));
              }
            });
    return late;
  }

  public Set<String> fetchedTopics() {
    Set<String> topics = new HashSet<>();
    for (Map<PartitionId, Start> starts : byClient.values()) {
      starts.forEach(
          (partition, start) -> {
            if (start.fetched) {
              topics.add(partition.topic());
            }
          });
    }
    return topics;
  }

  /** Those that read on must not be taken for new ones. */
  void forgetPast() {
    for (Map<PartitionId, Start> starts : byClient.values()) {
      starts.replaceAll((partition, start) -> start.fetched ? ELSEWHERE : new Start(-1, 0, false));
    }
  }

  void topicDeleted(String topic) {
    for (Map<PartitionId, Start> starts : byClient.values()) {
      size -= starts.size();
      starts.keySet().removeIf(partition -> partition.topic().equals(topic));
      size += starts.size();
    }
    byClient.values().removeIf(Map::isEmpty);
  }

  private void askedForEnd(String clientId, Partition partition, long end) {
    Start known = find(clientId, partition.id());
    if ((known == null || !known.fetched) && !resumes(clientId, partition.id(), end)) {
      PartitionLog log = partition.log();
      put(
          clientId,
          partition.id(),
          new Start(end, log.countCommittedFrom(0) - log.countCommittedFrom(end), false));
    }
  }

  /** Whether a commit would explain a start there. A client in no group could be using any. */
  private boolean resumes(String clientId, PartitionId partition, long offset) {
    List<PartitionHistory> all = deliveries.of(partition);
    List<PartitionHistory> own =
        all.stream().filter(trail -> trail.group.membersWith(clientId) > 0).toList();
    for (PartitionHistory trail : own.isEmpty() ? all : own) {
      CommittedOffset commit = groups.offsets().find(trail.group.id, partition);
      if (commit != null && commit.offset() == offset) {
        return true;
      }
    }
    return false;
  }

  private void fetching(String clientId, PartitionId partition, long offset) {
    Start known = find(clientId, partition);
    if (known != null && !known.fetched && known.offset == offset) {
      put(clientId, partition, new Start(offset, known.skipped, true));
    } else if (known == null || !known.fetched || offset < known.offset) {
      put(clientId, partition, ELSEWHERE);
    }
  }

  private @Nullable Start find(String clientId, PartitionId partition) {
    Map<PartitionId, Start> starts = byClient.get(clientId);
    return starts == null ? null : starts.get(partition);
  }

  private void put(String clientId, PartitionId partition, Start start) {
    if (byClient.computeIfAbsent(clientId, id -> new HashMap<>()).put(partition, start) == null) {
      size++;
    }
    while ((size > MOST_PARTITIONS || byClient.size() > MOST_CLIENTS) && byClient.size() > 1) {
      Iterator<Map<PartitionId, Start>> eldest = byClient.values().iterator();
      size -= eldest.next().size();
      eldest.remove();
    }
  }
}

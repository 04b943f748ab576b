package dev.embeddedbroker.internal.history;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.protocol.BatchList;
import dev.embeddedbroker.internal.protocol.Caller;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;

/** Credits what a fetch's response carried to the members that own those partitions. */
final class Deliveries {
  private final Map<PartitionId, List<PartitionHistory>> trails = new HashMap<>();
  private final Cluster cluster;

  Deliveries(Cluster cluster) {
    this.cluster = cluster;
  }

  void watch(PartitionHistory trail) {
    trails.computeIfAbsent(trail.id, id -> new ArrayList<>(1)).add(trail);
  }

  void unwatch(PartitionHistory trail) {
    trails.computeIfPresent(
        trail.id, (id, those) -> those.remove(trail) && those.isEmpty() ? null : those);
  }

  /** One for each group that has owned the partition or committed on it. */
  List<PartitionHistory> of(PartitionId partition) {
    return trails.getOrDefault(partition, List.of());
  }

  void fetched(Caller caller, FetchRequestData request, FetchResponseData response, long now) {
    if (trails.isEmpty()) {
      return;
    }
    for (FetchResponseData.FetchableTopicResponse answer : response.responses()) {
      ClusterTopic topic = cluster.topic(answer.topic(), answer.topicId());
      for (FetchResponseData.PartitionData data : answer.partitions()) {
        Partition partition = topic == null ? null : topic.partition(data.partitionIndex());
        if (partition != null
            && data.records() instanceof BatchList sent
            && sent.from() < sent.until()) {
          credit(
              of(partition.id()),
              caller.clientId(),
              new Delivery(
                  caller.peer(),
                  partition.log(),
                  sent.from(),
                  sent.until(),
                  request.isolationLevel() == 1),
              now);
        }
      }
    }
  }

  private static void credit(
      List<PartitionHistory> readers, String clientId, Delivery delivery, long now) {
    int candidates = 0;
    for (PartitionHistory trail : readers) {
      candidates += trail.isOwnedBy(clientId) ? 1 : 0;
    }
    for (PartitionHistory trail : readers) {
      if (trail.isOwnedBy(clientId)) {
        trail.sent(delivery, candidates == 1, now);
      }
    }
  }
}

package dev.embeddedbroker.internal.fetch.share;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.group.share.Acknowledgement;
import dev.embeddedbroker.internal.group.share.ShareGroups;
import dev.embeddedbroker.internal.group.share.SharePartition;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.common.message.ShareAcknowledgeRequestData;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.jspecify.annotations.Nullable;

/**
 * The acknowledgements of one request, by partition. Both ShareFetch and ShareAcknowledge carry
 * them.
 */
public record Acknowledgements(
    Map<PartitionKey, List<Acknowledgement>> byPartition, boolean mayRenew) {
  public static Acknowledgements of(ShareFetchRequestData request) {
    Map<PartitionKey, List<Acknowledgement>> all = new LinkedHashMap<>();
    for (var topic : request.topics()) {
      for (var partition : topic.partitions()) {
        all.put(
            new PartitionKey(topic.topicId(), partition.partitionIndex()),
            partition.acknowledgementBatches().stream()
                .map(
                    batch ->
                        new Acknowledgement(
                            batch.firstOffset(), batch.lastOffset(), batch.acknowledgeTypes()))
                .toList());
      }
    }
    return new Acknowledgements(all, request.isRenewAck());
  }

  public static Acknowledgements of(ShareAcknowledgeRequestData request) {
    Map<PartitionKey, List<Acknowledgement>> all = new LinkedHashMap<>();
    for (var topic : request.topics()) {
      for (var partition : topic.partitions()) {
        all.put(
            new PartitionKey(topic.topicId(), partition.partitionIndex()),
            partition.acknowledgementBatches().stream()
                .map(
                    batch ->
                        new Acknowledgement(
                            batch.firstOffset(), batch.lastOffset(), batch.acknowledgeTypes()))
                .toList());
      }
    }
    return new Acknowledgements(all, request.isRenewAck());
  }

  public boolean isEmpty() {
    return byPartition.values().stream().allMatch(List::isEmpty);
  }

  /** Applies them, and says how that went for each partition. */
  Map<PartitionKey, Verdict> apply(
      Groups groups, ShareSession.Key member, Predicate<String> mayRead) {
    Map<PartitionKey, Verdict> verdicts = new LinkedHashMap<>();
    boolean anyApplied = false;
    for (var entry : byPartition.entrySet()) {
      ErrorCode objection = objection(groups.cluster(), entry.getKey(), entry.getValue(), mayRead);
      if (objection != ErrorCode.NONE || entry.getValue().isEmpty()) {
        verdicts.put(entry.getKey(), new Verdict(objection, null));
      } else {
        anyApplied = true;
        verdicts.put(entry.getKey(), applyTo(groups, member, entry.getKey(), entry.getValue()));
      }
    }
    // Kafka mentions a partition with no acknowledgements only beside one that has some.
    if (!anyApplied) {
      verdicts.values().removeIf(Verdict.FINE::equals);
    }
    return verdicts;
  }

  private ErrorCode objection(
      Cluster cluster,
      PartitionKey key,
      List<Acknowledgement> acknowledgements,
      Predicate<String> mayRead) {
    ClusterTopic topic = cluster.topic(key.topicId());
    if (topic == null) {
      return ErrorCode.UNKNOWN_TOPIC_ID;
    }
    if (!Acknowledgement.areWellFormed(acknowledgements, mayRenew)) {
      return ErrorCode.INVALID_REQUEST;
    }
    if (!mayRead.test(topic.name())) {
      return ErrorCode.TOPIC_AUTHORIZATION_FAILED;
    }
    return topic.partition(key.index()) == null
        ? ErrorCode.UNKNOWN_TOPIC_OR_PARTITION
        : ErrorCode.NONE;
  }

  private static Verdict applyTo(
      Groups groups,
      ShareSession.Key member,
      PartitionKey key,
      List<Acknowledgement> acknowledgements) {
    SharePartition partition = ShareGroups.partitionOf(groups, member.groupId(), key);
    if (partition == null || !partition.isLoadedOn(member.nodeId())) {
      // This is also what a former leader says.
      return new Verdict(
          ErrorCode.UNKNOWN_TOPIC_OR_PARTITION,
          Refusal.stockMessage(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION));
    }
    try {
      partition.acknowledge(member.memberId(), acknowledgements);
      return Verdict.FINE;
    } catch (Refusal refusal) {
      return new Verdict(refusal.error(), refusal.getMessage());
    }
  }

  record Verdict(ErrorCode error, @Nullable String message) {
    static final Verdict FINE = new Verdict(ErrorCode.NONE, null);
  }
}

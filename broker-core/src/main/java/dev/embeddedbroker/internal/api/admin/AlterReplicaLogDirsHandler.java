package dev.embeddedbroker.internal.api.admin;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.kafka.common.message.AlterReplicaLogDirsRequestData;
import org.apache.kafka.common.message.AlterReplicaLogDirsResponseData;
import org.apache.kafka.common.message.AlterReplicaLogDirsResponseData.AlterReplicaLogDirPartitionResult;
import org.apache.kafka.common.message.AlterReplicaLogDirsResponseData.AlterReplicaLogDirTopicResult;

/** AlterReplicaLogDirs (KIP-113). A node has one directory, so a replica can only stay in it. */
public final class AlterReplicaLogDirsHandler
    implements Handler<AlterReplicaLogDirsRequestData, AlterReplicaLogDirsResponseData> {
  private final Cluster cluster;
  private final Access access;

  public AlterReplicaLogDirsHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.access = domain.access();
  }

  @Override
  public AlterReplicaLogDirsRequestData newRequest() {
    return new AlterReplicaLogDirsRequestData();
  }

  @Override
  public Reply<AlterReplicaLogDirsResponseData> handle(
      AlterReplicaLogDirsRequestData request, Caller caller) {
    access.requireOnCluster(caller, Operation.ALTER);
    ClusterNode node = cluster.nodes().get(caller.nodeId());
    return respond(
        request,
        (id, path) -> {
          if (!path.equals(node.logDirectory())) {
            return ErrorCode.LOG_DIR_NOT_FOUND;
          }
          Partition partition = cluster.partition(id);
          if (partition == null) {
            return ErrorCode.UNKNOWN_TOPIC_OR_PARTITION;
          }
          return partition.replicas().contains(node.id())
              ? ErrorCode.NONE
              : ErrorCode.REPLICA_NOT_AVAILABLE;
        });
  }

  @Override
  public Subject subject(AlterReplicaLogDirsRequestData request, Caller caller) {
    return Subject.NONE.withPartitions(destinations(request).keySet());
  }

  @Override
  public Reply<AlterReplicaLogDirsResponseData> refuse(
      AlterReplicaLogDirsRequestData request, Caller caller, Refusal refusal) {
    return respond(request, (id, path) -> refusal.error());
  }

  private static Reply<AlterReplicaLogDirsResponseData> respond(
      AlterReplicaLogDirsRequestData request, BiFunction<PartitionId, String, ErrorCode> outcome) {
    Map<String, AlterReplicaLogDirTopicResult> byTopic = new LinkedHashMap<>();
    destinations(request)
        .forEach(
            (id, path) ->
                byTopic
                    .computeIfAbsent(
                        id.topic(), name -> new AlterReplicaLogDirTopicResult().setTopicName(name))
                    .partitions()
                    .add(
                        new AlterReplicaLogDirPartitionResult()
                            .setPartitionIndex(id.partition())
                            .setErrorCode(outcome.apply(id, path).code())));
    return Reply.now(
        new AlterReplicaLogDirsResponseData().setResults(List.copyOf(byTopic.values())));
  }

  private static Map<PartitionId, String> destinations(AlterReplicaLogDirsRequestData request) {
    Map<PartitionId, String> destinations = new LinkedHashMap<>();
    for (var directory : request.dirs()) {
      for (var topic : directory.topics()) {
        topic
            .partitions()
            .forEach(
                index -> destinations.put(new PartitionId(topic.name(), index), directory.path()));
      }
    }
    return destinations;
  }
}

package dev.embeddedbroker.internal.api.txn;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.log.TransactionEnd;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.txn.Marker;
import dev.embeddedbroker.internal.txn.Markers;
import dev.embeddedbroker.internal.txn.ProducerEpoch;
import dev.embeddedbroker.internal.txn.TransactionProtocol;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.kafka.common.message.WriteTxnMarkersRequestData;
import org.apache.kafka.common.message.WriteTxnMarkersRequestData.WritableTxnMarker;
import org.apache.kafka.common.message.WriteTxnMarkersResponseData;
import org.apache.kafka.common.message.WriteTxnMarkersResponseData.WritableTxnMarkerPartitionResult;
import org.apache.kafka.common.message.WriteTxnMarkersResponseData.WritableTxnMarkerResult;
import org.apache.kafka.common.message.WriteTxnMarkersResponseData.WritableTxnMarkerTopicResult;

/** WriteTxnMarkers, with which an operator ends a hanging transaction (KIP-664). */
public final class WriteTxnMarkersHandler
    implements Handler<WriteTxnMarkersRequestData, WriteTxnMarkersResponseData> {
  private final Markers markers;
  private final Cluster cluster;
  private final Access access;

  public WriteTxnMarkersHandler(Domain domain) {
    this.markers = domain.transactions().markers();
    this.cluster = domain.cluster();
    this.access = domain.access();
  }

  @Override
  public WriteTxnMarkersRequestData newRequest() {
    return new WriteTxnMarkersRequestData();
  }

  @Override
  public Reply<WriteTxnMarkersResponseData> handle(
      WriteTxnMarkersRequestData request, Caller caller) {
    if (!access.allowsOnCluster(caller, Operation.ALTER)) {
      access.requireOnCluster(caller, Operation.CLUSTER_ACTION);
    }
    return reply(request, (marker, id) -> write(marker, id, caller));
  }

  @Override
  public Subject subject(WriteTxnMarkersRequestData request, Caller caller) {
    return Subject.NONE.withPartitions(
        request.markers().stream().flatMap(marker -> partitionsOf(marker).stream()).toList());
  }

  @Override
  public Reply<WriteTxnMarkersResponseData> refuse(
      WriteTxnMarkersRequestData request, Caller caller, Refusal refusal) {
    return reply(request, (marker, id) -> refusal.error());
  }

  private ErrorCode write(WritableTxnMarker wanted, PartitionId id, Caller caller) {
    Partition partition = cluster.partition(id);
    if (partition == null || !partition.replicas().contains(caller.nodeId())) {
      return ErrorCode.UNKNOWN_TOPIC_OR_PARTITION;
    }
    if (partition.leader() != caller.nodeId()) {
      return ErrorCode.NOT_LEADER_OR_FOLLOWER;
    }
    if (partition.lacksInSyncReplicas()) {
      return ErrorCode.NOT_ENOUGH_REPLICAS;
    }
    if (wanted.producerId() < 0 || wanted.producerEpoch() < 0) {
      return ErrorCode.INVALID_REQUEST;
    }
    try {
      markers.write(
          partition,
          new Marker(
              new ProducerEpoch(wanted.producerId(), wanted.producerEpoch()),
              wanted.transactionResult() ? TransactionEnd.COMMIT : TransactionEnd.ABORT,
              wanted.coordinatorEpoch(),
              wanted.transactionVersion() >= 2 ? TransactionProtocol.V2 : TransactionProtocol.V1));
      return ErrorCode.NONE;
    } catch (Refusal refusal) {
      return refusal.error();
    }
  }

  private static Set<PartitionId> partitionsOf(WritableTxnMarker marker) {
    Set<PartitionId> partitions = new LinkedHashSet<>();
    for (var topic : marker.topics()) {
      topic
          .partitionIndexes()
          .forEach(index -> partitions.add(new PartitionId(topic.name(), index)));
    }
    return partitions;
  }

  // The response has one entry for each producer, however many markers name it.
  private static Reply<WriteTxnMarkersResponseData> reply(
      WriteTxnMarkersRequestData request,
      BiFunction<WritableTxnMarker, PartitionId, ErrorCode> write) {
    Map<Long, Map<String, Map<Integer, ErrorCode>>> errors = new LinkedHashMap<>();
    for (WritableTxnMarker marker : request.markers()) {
      for (PartitionId id : partitionsOf(marker)) {
        errors
            .computeIfAbsent(marker.producerId(), producer -> new LinkedHashMap<>())
            .computeIfAbsent(id.topic(), topic -> new LinkedHashMap<>())
            .put(id.partition(), write.apply(marker, id));
      }
    }
    var response = new WriteTxnMarkersResponseData();
    errors.forEach(
        (producerId, topics) -> {
          var result = new WritableTxnMarkerResult().setProducerId(producerId);
          topics.forEach((name, partitions) -> result.topics().add(topicResult(name, partitions)));
          response.markers().add(result);
        });
    return Reply.now(response);
  }

  private static WritableTxnMarkerTopicResult topicResult(
      String name, Map<Integer, ErrorCode> errors) {
    var result = new WritableTxnMarkerTopicResult().setName(name);
    errors.forEach(
        (index, error) ->
            result
                .partitions()
                .add(
                    new WritableTxnMarkerPartitionResult()
                        .setPartitionIndex(index)
                        .setErrorCode(error.code())));
    return result;
  }
}

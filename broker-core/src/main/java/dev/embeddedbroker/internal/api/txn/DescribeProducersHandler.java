package dev.embeddedbroker.internal.api.txn;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.cluster.TopicNames;
import dev.embeddedbroker.internal.log.ProducerStates;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.message.DescribeProducersRequestData;
import org.apache.kafka.common.message.DescribeProducersResponseData;
import org.apache.kafka.common.message.DescribeProducersResponseData.PartitionResponse;

/** DescribeProducers (KIP-664). Any replica answers, not only the leader. */
public final class DescribeProducersHandler
    implements Handler<DescribeProducersRequestData, DescribeProducersResponseData> {
  private final Cluster cluster;
  private final Access access;

  public DescribeProducersHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.access = domain.access();
  }

  @Override
  public DescribeProducersRequestData newRequest() {
    return new DescribeProducersRequestData();
  }

  @Override
  public Reply<DescribeProducersResponseData> handle(
      DescribeProducersRequestData request, Caller caller) {
    return reply(
        request,
        id -> {
          try {
            return describe(id, caller);
          } catch (Refusal refusal) {
            return failed(refusal);
          }
        });
  }

  @Override
  public Subject subject(DescribeProducersRequestData request, Caller caller) {
    return Subject.NONE.withPartitions(
        request.topics(), topic -> topic.name(), topic -> topic.partitionIndexes().stream());
  }

  @Override
  public Reply<DescribeProducersResponseData> refuse(
      DescribeProducersRequestData request, Caller caller, Refusal refusal) {
    return reply(request, id -> failed(refusal));
  }

  private PartitionResponse describe(PartitionId id, Caller caller) {
    TopicNames.check(id.topic());
    access.require(caller, Operation.READ, Resource.TOPIC, id.topic());
    if (cluster.topic(id.topic()) == null) {
      throw new Refusal(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
    }
    var response = new PartitionResponse();
    Partition partition = cluster.partition(id);
    if (partition == null) {
      return response.setErrorCode(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION.code());
    }
    if (!partition.replicas().contains(caller.nodeId())) {
      return response.setErrorCode(ErrorCode.NOT_LEADER_OR_FOLLOWER.code());
    }
    Map<Long, Long> open = partition.log().transactions().open();
    for (ProducerStates.Active producer : partition.log().producers().active()) {
      response
          .activeProducers()
          .add(
              new DescribeProducersResponseData.ProducerState()
                  .setProducerId(producer.producerId())
                  .setProducerEpoch(producer.epoch())
                  .setLastSequence(producer.lastSequence())
                  .setLastTimestamp(producer.lastTimestamp())
                  .setCoordinatorEpoch(producer.coordinatorEpoch())
                  .setCurrentTxnStartOffset(open.getOrDefault(producer.producerId(), -1L)));
    }
    return response;
  }

  private static PartitionResponse failed(Refusal refusal) {
    return new PartitionResponse()
        .setErrorCode(refusal.code())
        .setErrorMessage(refusal.messageOrStock());
  }

  private static Reply<DescribeProducersResponseData> reply(
      DescribeProducersRequestData request, Function<PartitionId, PartitionResponse> describe) {
    var response = new DescribeProducersResponseData();
    for (var topic : request.topics()) {
      var results = new DescribeProducersResponseData.TopicResponse().setName(topic.name());
      for (int index : topic.partitionIndexes()) {
        results
            .partitions()
            .add(describe.apply(new PartitionId(topic.name(), index)).setPartitionIndex(index));
      }
      response.topics().add(results);
    }
    return Reply.now(response);
  }
}

package dev.embeddedbroker.internal.api.records;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.BatchValidator;
import dev.embeddedbroker.internal.log.ProducerStates;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.Access;
import dev.embeddedbroker.internal.security.Operation;
import dev.embeddedbroker.internal.security.Resource;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.record.internal.MemoryRecords;

/** Produce, with idempotence (KIP-98) and topic ids from version 13. */
public final class ProduceHandler implements Handler<ProduceRequestData, ProduceResponseData> {
  private final Cluster cluster;
  private final BrokerTime time;
  private final Access access;

  public ProduceHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.time = domain.time();
    this.access = domain.access();
  }

  @Override
  public ProduceRequestData newRequest() {
    return new ProduceRequestData();
  }

  @Override
  public Reply<ProduceResponseData> handle(ProduceRequestData request, Caller caller) {
    return reply(
        request,
        (topic, data) -> {
          try {
            return append(target(topic, data.index(), caller), data, request.acks(), caller);
          } catch (Refusal refusal) {
            return failed(refusal);
          }
        });
  }

  @Override
  public Subject subject(ProduceRequestData request, Caller caller) {
    List<PartitionId> partitions = new ArrayList<>();
    for (ProduceRequestData.TopicProduceData topic : request.topicData()) {
      ClusterTopic byId = cluster.topic(topic.topicId());
      topic
          .partitionData()
          .forEach(
              data ->
                  partitions.add(
                      new PartitionId(byId == null ? topic.name() : byId.name(), data.index())));
    }
    return Subject.NONE.withPartitions(partitions).withTransactionalId(request.transactionalId());
  }

  @Override
  public Reply<ProduceResponseData> refuse(
      ProduceRequestData request, Caller caller, Refusal refusal) {
    return reply(request, (topic, data) -> failed(refusal));
  }

  private Partition target(ProduceRequestData.TopicProduceData wanted, int index, Caller caller) {
    ClusterTopic topic =
        caller.version() >= 13 ? cluster.topic(wanted.topicId()) : cluster.topic(wanted.name());
    if (topic == null && caller.version() >= 13) {
      throw new Refusal(ErrorCode.UNKNOWN_TOPIC_ID);
    }
    access.require(
        caller, Operation.WRITE, Resource.TOPIC, topic == null ? wanted.name() : topic.name());
    Partition partition = topic == null ? null : topic.partition(index);
    if (partition == null) {
      throw new Refusal(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
    }
    return partition;
  }

  private ProduceResponseData.PartitionProduceResponse append(
      Partition partition,
      ProduceRequestData.PartitionProduceData data,
      short acks,
      Caller caller) {
    if (!(data.records() instanceof MemoryRecords records)) {
      throw new Refusal(ErrorCode.INVALID_RECORD);
    }
    if (acks < -1 || acks > 1) {
      throw new Refusal(ErrorCode.INVALID_REQUIRED_ACKS);
    }
    if (partition.topic().isInternal()) {
      throw new Refusal(ErrorCode.INVALID_TOPIC_EXCEPTION);
    }
    if (partition.leader() != caller.nodeId()) {
      throw new Refusal(ErrorCode.NOT_LEADER_OR_FOLLOWER);
    }
    Settings config = partition.topic().config();
    Batch batch = cluster.arriving(BatchValidator.admit(records, config, time.now()));
    var response =
        new ProduceResponseData.PartitionProduceResponse()
            .setLogStartOffset(partition.log().startOffset());
    ProducerStates.Appended earlier = partition.log().producers().checkSequence(batch);
    if (earlier != null) {
      return response.setBaseOffset(earlier.baseOffset()).setLogAppendTimeMs(earlier.timestamp());
    }
    cluster.append(partition, batch);
    boolean brokerTime = config.getString("message.timestamp.type").equals("LogAppendTime");
    return response
        .setBaseOffset(batch.baseOffset())
        .setLogAppendTimeMs(brokerTime ? batch.maxTimestamp() : -1);
  }

  private static ProduceResponseData.PartitionProduceResponse failed(Refusal refusal) {
    return new ProduceResponseData.PartitionProduceResponse()
        .setErrorCode(refusal.code())
        .setErrorMessage(refusal.getMessage())
        .setBaseOffset(-1);
  }

  private static Reply<ProduceResponseData> reply(
      ProduceRequestData request,
      BiFunction<
              ProduceRequestData.TopicProduceData,
              ProduceRequestData.PartitionProduceData,
              ProduceResponseData.PartitionProduceResponse>
          produce) {
    ProduceResponseData response = new ProduceResponseData();
    boolean failed = false;
    for (ProduceRequestData.TopicProduceData topic : request.topicData()) {
      var results =
          new ProduceResponseData.TopicProduceResponse()
              .setName(topic.name())
              .setTopicId(topic.topicId());
      for (ProduceRequestData.PartitionProduceData data : topic.partitionData()) {
        var result = produce.apply(topic, data).setIndex(data.index());
        failed |= result.errorCode() != 0;
        results.partitionResponses().add(result);
      }
      response.responses().add(results);
    }
    if (request.acks() == 0) {
      // Closing the connection is the only way to tell this producer that something is wrong.
      return failed ? Reply.hangUp() : Reply.none();
    }
    return Reply.now(response);
  }
}

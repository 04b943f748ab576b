package dev.embeddedbroker.internal.api.records;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Appender;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.log.ClientBatch;
import dev.embeddedbroker.internal.log.RejectedRecords;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import dev.embeddedbroker.internal.txn.ProducerEpoch;
import dev.embeddedbroker.internal.txn.Transactions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.ProduceResponseData.TopicProduceResponse;
import org.jspecify.annotations.Nullable;

/** Produce, with idempotence (KIP-98), leader hints from version 10 and topic ids from 13. */
public final class ProduceHandler implements Handler<ProduceRequestData, ProduceResponseData> {
  private static final String MAY_WRITE_INTERNAL_TOPICS = "__admin_client";

  private final Cluster cluster;
  private final Access access;
  private final Appender appender;
  private final Transactions transactions;

  public ProduceHandler(Domain domain) {
    this.cluster = domain.cluster();
    this.access = domain.access();
    this.transactions = domain.transactions();
    this.appender = new Appender(cluster, domain.time());
  }

  @Override
  public ProduceRequestData newRequest() {
    return new ProduceRequestData();
  }

  @Override
  public Reply<ProduceResponseData> handle(ProduceRequestData request, Caller caller) {
    Map<Target, PartitionProduceData> writes = writes(request);
    if (writes.values().stream()
        .anyMatch(data -> ClientBatch.beginsTransactional(data.records()))) {
      if (request.transactionalId() == null) {
        throw new Refusal(ErrorCode.TRANSACTIONAL_ID_AUTHORIZATION_FAILED);
      }
      access.require(caller, Operation.WRITE, Resource.TRANSACTIONAL_ID, request.transactionalId());
    }
    ProduceResponseData response = new ProduceResponseData();
    List<Unreplicated> unreplicated = new ArrayList<>(0);
    writes.forEach(
        (target, data) -> {
          try {
            Partition partition = resolve(target, caller);
            Appender.Result appended = append(partition, data, request, caller);
            PartitionProduceResponse result = add(response, target, appended);
            if (request.acks() == -1
                && appended instanceof Appender.Stored stored
                && partition.log().highWatermark() < stored.nextOffset()) {
              unreplicated.add(new Unreplicated(partition, stored.nextOffset(), result));
            }
            if (result.errorCode() == ErrorCode.NOT_LEADER_OR_FOLLOWER.code()
                && caller.version() >= 10) {
              hintAtLeader(partition, result, response, caller.peer());
            }
          } catch (Refusal refusal) {
            add(response, target, failed(refusal));
          }
        });
    return unreplicated.isEmpty()
        ? reply(request, response)
        : onceReplicated(unreplicated, request.timeoutMs(), response);
  }

  private Reply<ProduceResponseData> onceReplicated(
      List<Unreplicated> writes, int timeoutMillis, ProduceResponseData response) {
    Reply<ProduceResponseData> reply = Reply.parked();
    AtomicInteger left = new AtomicInteger(writes.size());
    for (Unreplicated write : writes) {
      cluster
          .replicationWaits()
          .await(
              write.partition,
              write.offset,
              timeoutMillis,
              error -> {
                write.result.setErrorCode(error.code());
                if (left.decrementAndGet() == 0) {
                  reply.complete(response);
                }
              });
    }
    return reply;
  }

  private record Unreplicated(Partition partition, long offset, PartitionProduceResponse result) {}

  @Override
  public Subject subject(ProduceRequestData request, Caller caller) {
    List<PartitionId> partitions = new ArrayList<>();
    for (Target target : writes(request).keySet()) {
      ClusterTopic byId = cluster.topic(target.topicId);
      partitions.add(new PartitionId(byId == null ? target.topic : byId.name(), target.index));
    }
    return Subject.NONE.withPartitions(partitions).withTransactionalId(request.transactionalId());
  }

  @Override
  public Reply<ProduceResponseData> refuse(
      ProduceRequestData request, Caller caller, Refusal refusal) {
    ProduceResponseData response = new ProduceResponseData();
    writes(request).keySet().forEach(target -> add(response, target, failed(refusal)));
    return reply(request, response);
  }

  /** Of two entries for one partition, only the last counts. */
  private static Map<Target, PartitionProduceData> writes(ProduceRequestData request) {
    Map<Target, PartitionProduceData> writes = new LinkedHashMap<>();
    for (TopicProduceData topic : request.topicData()) {
      for (PartitionProduceData data : topic.partitionData()) {
        writes.put(new Target(topic.name(), topic.topicId(), data.index()), data);
      }
    }
    return writes;
  }

  private Partition resolve(Target target, Caller caller) {
    boolean byId = caller.version() >= 13;
    ClusterTopic topic = byId ? cluster.topic(target.topicId) : cluster.topic(target.topic);
    if (topic == null && byId) {
      throw new Refusal(ErrorCode.UNKNOWN_TOPIC_ID);
    }
    access.require(
        caller, Operation.WRITE, Resource.TOPIC, topic == null ? target.topic : topic.name());
    Partition partition = topic == null ? null : topic.partition(target.index);
    if (partition == null) {
      throw new Refusal(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
    }
    return partition;
  }

  private Appender.Result append(
      Partition partition, PartitionProduceData data, ProduceRequestData request, Caller caller) {
    ClientBatch batch = ClientBatch.of(data.records(), caller.version());
    String transactionalId = request.transactionalId();
    if (transactionalId != null
        && batch.isTransactional()
        && batch.producerId() >= 0
        && partition.leader() == caller.nodeId()) {
      transactions
          .verifier()
          .admitRecords(
              transactionalId,
              new ProducerEpoch(batch.producerId(), batch.producerEpoch()),
              batch.baseSequence(),
              partition,
              caller.version());
    }
    if (request.acks() < -1 || request.acks() > 1) {
      throw new Refusal(ErrorCode.INVALID_REQUIRED_ACKS);
    }
    if (partition.topic().isInternal() && !caller.clientId().equals(MAY_WRITE_INTERNAL_TOPICS)) {
      throw new Refusal(ErrorCode.INVALID_TOPIC_EXCEPTION);
    }
    return appender.append(partition, batch, request.acks(), caller.nodeId());
  }

  private void hintAtLeader(
      Partition partition,
      PartitionProduceResponse result,
      ProduceResponseData response,
      Peer peer) {
    result.currentLeader().setLeaderId(partition.leader()).setLeaderEpoch(partition.leaderEpoch());
    ClusterNode leader = cluster.node(partition.leader());
    if (leader != null && response.nodeEndpoints().find(leader.id()) == null) {
      response
          .nodeEndpoints()
          .add(
              new ProduceResponseData.NodeEndpoint()
                  .setNodeId(leader.id())
                  .setHost(leader.addressFor(peer).host())
                  .setPort(leader.addressFor(peer).port())
                  .setRack(leader.rack()));
    }
  }

  private static Appender.Result failed(Refusal refusal) {
    return Appender.Failed.of(refusal.error(), refusal.getMessage());
  }

  private static PartitionProduceResponse add(
      ProduceResponseData response, Target target, Appender.Result result) {
    TopicProduceResponse topic = response.responses().find(target.topic, target.topicId);
    if (topic == null) {
      topic = new TopicProduceResponse().setName(target.topic).setTopicId(target.topicId);
      response.responses().add(topic);
    }
    PartitionProduceResponse partition = new PartitionProduceResponse().setIndex(target.index);
    topic.partitionResponses().add(partition);
    if (result instanceof Appender.Stored stored) {
      partition
          .setBaseOffset(stored.baseOffset())
          .setLogAppendTimeMs(stored.logAppendTime())
          .setLogStartOffset(stored.logStartOffset());
    } else if (result instanceof Appender.Failed failed) {
      partition
          .setErrorCode(failed.error().code())
          .setErrorMessage(failed.message())
          .setBaseOffset(-1)
          .setLogStartOffset(failed.logStartOffset());
      for (RejectedRecords.Culprit culprit : failed.culprits()) {
        partition
            .recordErrors()
            .add(
                new ProduceResponseData.BatchIndexAndErrorMessage()
                    .setBatchIndex(culprit.index())
                    .setBatchIndexErrorMessage(culprit.reason()));
      }
    }
    return partition;
  }

  private static Reply<ProduceResponseData> reply(
      ProduceRequestData request, ProduceResponseData response) {
    if (request.acks() != 0) {
      return Reply.now(response);
    }
    boolean failed =
        response.responses().stream()
            .flatMap(topic -> topic.partitionResponses().stream())
            .anyMatch(partition -> partition.errorCode() != 0);
    // Closing the connection is the only way to tell this producer that something is wrong.
    return failed ? Reply.hangUp() : Reply.none();
  }

  private record Target(String topic, Uuid topicId, int index) {
    // Written out, because a JVM takes tens of milliseconds to link the first generated ones.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Target that
          && index == that.index
          && topic.equals(that.topic)
          && topicId.equals(that.topicId);
    }

    @Override
    public int hashCode() {
      return 31 * (31 * topic.hashCode() + topicId.hashCode()) + index;
    }
  }
}

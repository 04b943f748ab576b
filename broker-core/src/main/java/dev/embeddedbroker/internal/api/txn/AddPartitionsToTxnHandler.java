package dev.embeddedbroker.internal.api.txn;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import dev.embeddedbroker.internal.txn.ProducerEpoch;
import dev.embeddedbroker.internal.txn.Transactions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData.AddPartitionsToTxnTransaction;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData.AddPartitionsToTxnPartitionResult;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData.AddPartitionsToTxnResult;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData.AddPartitionsToTxnTopicResult;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData.AddPartitionsToTxnTopicResultCollection;

/**
 * AddPartitionsToTxn. Clients send versions up to 3. Later ones are for brokers: they carry several
 * transactions, and may only verify (KIP-890).
 */
public final class AddPartitionsToTxnHandler
    implements Handler<AddPartitionsToTxnRequestData, AddPartitionsToTxnResponseData> {
  private static final int FIRST_FOR_BROKERS = 4;

  private final Transactions transactions;
  private final Cluster cluster;
  private final Access access;

  public AddPartitionsToTxnHandler(Domain domain) {
    this.transactions = domain.transactions();
    this.cluster = domain.cluster();
    this.access = domain.access();
  }

  @Override
  public AddPartitionsToTxnRequestData newRequest() {
    return new AddPartitionsToTxnRequestData();
  }

  @Override
  public Reply<AddPartitionsToTxnResponseData> handle(
      AddPartitionsToTxnRequestData request, Caller caller) {
    var response = new AddPartitionsToTxnResponseData();
    if (caller.version() < FIRST_FOR_BROKERS) {
      access.require(
          caller, Operation.WRITE, Resource.TRANSACTIONAL_ID, request.v3AndBelowTransactionalId());
      return Reply.now(response.setResultsByTopicV3AndBelow(serve(fromClient(request), caller)));
    }
    access.requireOnCluster(caller, Operation.CLUSTER_ACTION);
    for (AddPartitionsToTxnTransaction wanted : request.transactions()) {
      response
          .resultsByTransaction()
          .add(
              new AddPartitionsToTxnResult()
                  .setTransactionalId(wanted.transactionalId())
                  .setTopicResults(serve(wanted, caller)));
    }
    return Reply.now(response);
  }

  @Override
  public Subject subject(AddPartitionsToTxnRequestData request, Caller caller) {
    List<PartitionId> partitions = new ArrayList<>();
    Set<String> ids = new LinkedHashSet<>();
    for (AddPartitionsToTxnTransaction wanted :
        caller.version() < FIRST_FOR_BROKERS
            ? List.of(fromClient(request))
            : request.transactions()) {
      partitions.addAll(partitionsOf(wanted));
      ids.add(wanted.transactionalId());
    }
    return new Subject(Set.of(), Set.of(), Set.of(), Collections.unmodifiableSet(ids))
        .withPartitions(partitions);
  }

  @Override
  public Reply<AddPartitionsToTxnResponseData> refuse(
      AddPartitionsToTxnRequestData request, Caller caller, Refusal refusal) {
    short code = Fencing.code(refusal, caller, 2);
    var response = new AddPartitionsToTxnResponseData();
    return Reply.now(
        caller.version() < FIRST_FOR_BROKERS
            ? response.setResultsByTopicV3AndBelow(echo(fromClient(request), code))
            : response.setErrorCode(code));
  }

  private AddPartitionsToTxnTopicResultCollection serve(
      AddPartitionsToTxnTransaction wanted, Caller caller) {
    Set<PartitionId> partitions = partitionsOf(wanted);
    Map<PartitionId, ErrorCode> unusable = new HashMap<>();
    for (PartitionId id : partitions) {
      if (!mayWrite(caller, id.topic())) {
        unusable.put(id, ErrorCode.TOPIC_AUTHORIZATION_FAILED);
      } else if (cluster.partition(id) == null) {
        unusable.put(id, ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
      }
    }
    if (!unusable.isEmpty()) {
      return results(
          partitions, id -> unusable.getOrDefault(id, ErrorCode.OPERATION_NOT_ATTEMPTED).code());
    }
    String name = wanted.transactionalId();
    var producer = new ProducerEpoch(wanted.producerId(), wanted.producerEpoch());
    if (wanted.verifyOnly()) {
      return results(
          partitions,
          id -> attempt(() -> transactions.verify(name, producer, id, caller.nodeId()), caller));
    }
    short code =
        attempt(() -> transactions.add(name, producer, partitions, caller.nodeId()), caller);
    return echo(wanted, code);
  }

  private boolean mayWrite(Caller caller, String topic) {
    return caller.version() >= FIRST_FOR_BROKERS
        || (InternalTopic.named(topic) == null
            && access.allows(caller, Operation.WRITE, Resource.TOPIC, topic));
  }

  private static short attempt(Runnable action, Caller caller) {
    try {
      action.run();
      return ErrorCode.NONE.code();
    } catch (Refusal refusal) {
      return Fencing.code(refusal, caller, 2);
    }
  }

  private static AddPartitionsToTxnTransaction fromClient(AddPartitionsToTxnRequestData request) {
    return new AddPartitionsToTxnTransaction()
        .setTransactionalId(request.v3AndBelowTransactionalId())
        .setProducerId(request.v3AndBelowProducerId())
        .setProducerEpoch(request.v3AndBelowProducerEpoch())
        .setTopics(request.v3AndBelowTopics());
  }

  private static Set<PartitionId> partitionsOf(AddPartitionsToTxnTransaction wanted) {
    Set<PartitionId> partitions = new LinkedHashSet<>();
    for (var topic : wanted.topics()) {
      topic.partitions().forEach(index -> partitions.add(new PartitionId(topic.name(), index)));
    }
    return partitions;
  }

  /** One code for the whole transaction, in the shape of the request, repeats included. */
  private static AddPartitionsToTxnTopicResultCollection echo(
      AddPartitionsToTxnTransaction wanted, short code) {
    var results = new AddPartitionsToTxnTopicResultCollection();
    for (var topic : wanted.topics()) {
      var result = new AddPartitionsToTxnTopicResult().setName(topic.name());
      for (int index : topic.partitions()) {
        result
            .resultsByPartition()
            .add(
                new AddPartitionsToTxnPartitionResult()
                    .setPartitionIndex(index)
                    .setPartitionErrorCode(code));
      }
      results.add(result);
    }
    return results;
  }

  private static AddPartitionsToTxnTopicResultCollection results(
      Set<PartitionId> partitions, Function<PartitionId, Short> codeOf) {
    var results = new AddPartitionsToTxnTopicResultCollection();
    for (PartitionId id : partitions) {
      AddPartitionsToTxnTopicResult topic = results.find(id.topic());
      if (topic == null) {
        topic = new AddPartitionsToTxnTopicResult().setName(id.topic());
        results.add(topic);
      }
      topic
          .resultsByPartition()
          .add(
              new AddPartitionsToTxnPartitionResult()
                  .setPartitionIndex(id.partition())
                  .setPartitionErrorCode(codeOf.apply(id)));
    }
    return results;
  }
}

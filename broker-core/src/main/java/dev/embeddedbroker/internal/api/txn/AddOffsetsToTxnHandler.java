package dev.embeddedbroker.internal.api.txn;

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
import java.util.List;
import org.apache.kafka.common.message.AddOffsetsToTxnRequestData;
import org.apache.kafka.common.message.AddOffsetsToTxnResponseData;

/** AddOffsetsToTxn: adds the group's partition of the offsets topic, in transaction protocol 1. */
public final class AddOffsetsToTxnHandler
    implements Handler<AddOffsetsToTxnRequestData, AddOffsetsToTxnResponseData> {
  private final Transactions transactions;
  private final Cluster cluster;
  private final Access access;

  public AddOffsetsToTxnHandler(Domain domain) {
    this.transactions = domain.transactions();
    this.cluster = domain.cluster();
    this.access = domain.access();
  }

  @Override
  public AddOffsetsToTxnRequestData newRequest() {
    return new AddOffsetsToTxnRequestData();
  }

  @Override
  public Reply<AddOffsetsToTxnResponseData> handle(
      AddOffsetsToTxnRequestData request, Caller caller) {
    access.require(caller, Operation.WRITE, Resource.TRANSACTIONAL_ID, request.transactionalId());
    access.require(caller, Operation.READ, Resource.GROUP, request.groupId());
    transactions.add(
        request.transactionalId(),
        new ProducerEpoch(request.producerId(), request.producerEpoch()),
        List.of(cluster.homeOf(InternalTopic.OFFSETS, request.groupId()).id()),
        caller.nodeId());
    return Reply.now(new AddOffsetsToTxnResponseData());
  }

  @Override
  public Subject subject(AddOffsetsToTxnRequestData request, Caller caller) {
    return Subject.group(request.groupId()).withTransactionalId(request.transactionalId());
  }

  @Override
  public Reply<AddOffsetsToTxnResponseData> refuse(
      AddOffsetsToTxnRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new AddOffsetsToTxnResponseData().setErrorCode(Fencing.code(refusal, caller, 2)));
  }
}

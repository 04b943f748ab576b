package dev.embeddedbroker.internal.api.txn;

import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.log.TransactionEnd;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import dev.embeddedbroker.internal.txn.ProducerEpoch;
import dev.embeddedbroker.internal.txn.TransactionProtocol;
import dev.embeddedbroker.internal.txn.Transactions;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.EndTxnResponseData;

/** EndTxn. Version 5 speaks transaction protocol 2, and answers with the next epoch (KIP-890). */
public final class EndTxnHandler implements Handler<EndTxnRequestData, EndTxnResponseData> {
  private final Transactions transactions;
  private final Access access;

  public EndTxnHandler(Domain domain) {
    this.transactions = domain.transactions();
    this.access = domain.access();
  }

  @Override
  public EndTxnRequestData newRequest() {
    return new EndTxnRequestData();
  }

  @Override
  public Reply<EndTxnResponseData> handle(EndTxnRequestData request, Caller caller) {
    access.require(caller, Operation.WRITE, Resource.TRANSACTIONAL_ID, request.transactionalId());
    ProducerEpoch next =
        transactions.end(
            request.transactionalId(),
            new ProducerEpoch(request.producerId(), request.producerEpoch()),
            request.committed() ? TransactionEnd.COMMIT : TransactionEnd.ABORT,
            caller.version() >= 5 ? TransactionProtocol.V2 : TransactionProtocol.V1,
            caller.nodeId());
    return Reply.now(
        new EndTxnResponseData().setProducerId(next.id()).setProducerEpoch(next.epoch()));
  }

  @Override
  public Subject subject(EndTxnRequestData request, Caller caller) {
    return Subject.NONE.withTransactionalId(request.transactionalId());
  }

  @Override
  public Reply<EndTxnResponseData> refuse(
      EndTxnRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(new EndTxnResponseData().setErrorCode(Fencing.code(refusal, caller, 2)));
  }
}

package dev.embeddedbroker.internal.api.txn;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import dev.embeddedbroker.internal.txn.ProducerEpoch;
import dev.embeddedbroker.internal.txn.Transactions;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;

/** InitProducerId, for idempotent and transactional producers (KIP-98, KIP-360). */
public final class InitProducerIdHandler
    implements Handler<InitProducerIdRequestData, InitProducerIdResponseData> {
  private final Transactions transactions;
  private final Access access;

  public InitProducerIdHandler(Domain domain) {
    this.transactions = domain.transactions();
    this.access = domain.access();
  }

  @Override
  public InitProducerIdRequestData newRequest() {
    return new InitProducerIdRequestData();
  }

  @Override
  public Reply<InitProducerIdResponseData> handle(
      InitProducerIdRequestData request, Caller caller) {
    String id = request.transactionalId();
    if (id != null) {
      access.require(caller, Operation.WRITE, Resource.TRANSACTIONAL_ID, id);
    } else if (!access.allowsOnSome(caller, Operation.WRITE, Resource.TOPIC)) {
      access.requireOnCluster(caller, Operation.IDEMPOTENT_WRITE);
    }
    if ((request.producerId() == -1) != (request.producerEpoch() == -1)) {
      throw new Refusal(ErrorCode.INVALID_REQUEST);
    }
    ProducerEpoch claimed =
        request.producerId() == -1
            ? null
            : new ProducerEpoch(request.producerId(), request.producerEpoch());
    return Reply.now(
        response(
            id == null
                ? transactions.newProducer()
                : transactions.initialize(
                    id, claimed, request.transactionTimeoutMs(), caller.nodeId())));
  }

  @Override
  public Subject subject(InitProducerIdRequestData request, Caller caller) {
    return Subject.NONE.withTransactionalId(request.transactionalId());
  }

  @Override
  public Reply<InitProducerIdResponseData> refuse(
      InitProducerIdRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(response(ProducerEpoch.NONE).setErrorCode(Fencing.code(refusal, caller, 4)));
  }

  private static InitProducerIdResponseData response(ProducerEpoch producer) {
    return new InitProducerIdResponseData()
        .setProducerId(producer.id())
        .setProducerEpoch(producer.epoch());
  }
}

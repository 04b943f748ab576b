package dev.embeddedbroker.internal.api.txn;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.Access;
import dev.embeddedbroker.internal.security.Operation;
import dev.embeddedbroker.internal.security.Resource;
import dev.embeddedbroker.internal.txn.ProducerIds;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;

/** InitProducerId for idempotent producers (KIP-98). */
public final class InitProducerIdHandler
    implements Handler<InitProducerIdRequestData, InitProducerIdResponseData> {
  private final ProducerIds producerIds;
  private final Access access;

  public InitProducerIdHandler(Domain domain) {
    this.producerIds = domain.producerIds();
    this.access = domain.access();
  }

  @Override
  public InitProducerIdRequestData newRequest() {
    return new InitProducerIdRequestData();
  }

  @Override
  public Reply<InitProducerIdResponseData> handle(
      InitProducerIdRequestData request, Caller caller) {
    if (!access.allowsOnSome(caller, Operation.WRITE, Resource.TOPIC)) {
      access.requireOnCluster(caller, Operation.IDEMPOTENT_WRITE);
    }
    if (request.transactionalId() != null) {
      throw new Refusal(ErrorCode.INVALID_REQUEST);
    }
    return Reply.now(new InitProducerIdResponseData().setProducerId(producerIds.next()));
  }

  @Override
  public Reply<InitProducerIdResponseData> refuse(
      InitProducerIdRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new InitProducerIdResponseData().setErrorCode(refusal.code()).setProducerEpoch((short) -1));
  }
}

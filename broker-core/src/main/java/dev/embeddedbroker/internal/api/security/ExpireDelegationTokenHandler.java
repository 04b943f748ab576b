package dev.embeddedbroker.internal.api.security;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.PrincipalName;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.Security;
import org.apache.kafka.common.message.ExpireDelegationTokenRequestData;
import org.apache.kafka.common.message.ExpireDelegationTokenResponseData;

/** ExpireDelegationToken (KIP-48). */
public final class ExpireDelegationTokenHandler
    implements Handler<ExpireDelegationTokenRequestData, ExpireDelegationTokenResponseData> {
  private final Security security;

  public ExpireDelegationTokenHandler(Domain domain) {
    this.security = domain.security();
  }

  @Override
  public ExpireDelegationTokenRequestData newRequest() {
    return new ExpireDelegationTokenRequestData();
  }

  @Override
  public Reply<ExpireDelegationTokenResponseData> handle(
      ExpireDelegationTokenRequestData request, Caller caller) {
    security.requireTokenAccess(caller.peer());
    return Reply.now(
        new ExpireDelegationTokenResponseData()
            .setExpiryTimestampMs(
                security
                    .tokens()
                    .expire(
                        request.hmac(), PrincipalName.of(caller), request.expiryTimePeriodMs())));
  }

  @Override
  public Reply<ExpireDelegationTokenResponseData> refuse(
      ExpireDelegationTokenRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new ExpireDelegationTokenResponseData()
            .setErrorCode(refusal.code())
            .setExpiryTimestampMs(
                refusal.error() == ErrorCode.DELEGATION_TOKEN_REQUEST_NOT_ALLOWED ? -1 : 0));
  }
}

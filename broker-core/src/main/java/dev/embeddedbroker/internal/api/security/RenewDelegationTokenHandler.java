package dev.embeddedbroker.internal.api.security;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.PrincipalName;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.Security;
import org.apache.kafka.common.message.RenewDelegationTokenRequestData;
import org.apache.kafka.common.message.RenewDelegationTokenResponseData;

/** RenewDelegationToken (KIP-48). */
public final class RenewDelegationTokenHandler
    implements Handler<RenewDelegationTokenRequestData, RenewDelegationTokenResponseData> {
  private final Security security;

  public RenewDelegationTokenHandler(Domain domain) {
    this.security = domain.security();
  }

  @Override
  public RenewDelegationTokenRequestData newRequest() {
    return new RenewDelegationTokenRequestData();
  }

  @Override
  public Reply<RenewDelegationTokenResponseData> handle(
      RenewDelegationTokenRequestData request, Caller caller) {
    security.requireTokenAccess(caller.peer());
    return Reply.now(
        new RenewDelegationTokenResponseData()
            .setExpiryTimestampMs(
                security
                    .tokens()
                    .renew(request.hmac(), PrincipalName.of(caller), request.renewPeriodMs())));
  }

  @Override
  public Reply<RenewDelegationTokenResponseData> refuse(
      RenewDelegationTokenRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(
        new RenewDelegationTokenResponseData()
            .setErrorCode(refusal.code())
            .setExpiryTimestampMs(
                refusal.error() == ErrorCode.DELEGATION_TOKEN_REQUEST_NOT_ALLOWED ? -1 : 0));
  }
}

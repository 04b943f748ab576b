package dev.embeddedbroker.internal.api.security;

import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.PrincipalName;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.Security;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import dev.embeddedbroker.internal.security.credentials.DelegationToken;
import org.apache.kafka.common.message.DescribeDelegationTokenRequestData;
import org.apache.kafka.common.message.DescribeDelegationTokenResponseData;
import org.apache.kafka.common.message.DescribeDelegationTokenResponseData.DescribedDelegationToken;
import org.apache.kafka.common.message.DescribeDelegationTokenResponseData.DescribedDelegationTokenRenewer;

/** DescribeDelegationToken. Null owners means all the tokens that the caller may see. */
public final class DescribeDelegationTokenHandler
    implements Handler<DescribeDelegationTokenRequestData, DescribeDelegationTokenResponseData> {
  private final Security security;

  public DescribeDelegationTokenHandler(Domain domain) {
    this.security = domain.security();
  }

  @Override
  public DescribeDelegationTokenRequestData newRequest() {
    return new DescribeDelegationTokenRequestData();
  }

  @Override
  public Reply<DescribeDelegationTokenResponseData> handle(
      DescribeDelegationTokenRequestData request, Caller caller) {
    security.requireTokenAccess(caller.peer());
    return Reply.now(
        new DescribeDelegationTokenResponseData()
            .setTokens(
                security.tokens().all().stream()
                    .filter(token -> isAskedFor(token, request) && maySee(caller, token))
                    .map(token -> describe(token, caller.version()))
                    .toList()));
  }

  @Override
  public Reply<DescribeDelegationTokenResponseData> refuse(
      DescribeDelegationTokenRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(new DescribeDelegationTokenResponseData().setErrorCode(refusal.code()));
  }

  private boolean maySee(Caller caller, DelegationToken token) {
    return token.concerns(PrincipalName.of(caller))
        || security
            .access()
            .allows(caller, Operation.DESCRIBE, Resource.DELEGATION_TOKEN, token.id())
        || security
            .access()
            .allows(caller, Operation.DESCRIBE_TOKENS, Resource.USER, token.owner().toString());
  }

  private static boolean isAskedFor(
      DelegationToken token, DescribeDelegationTokenRequestData request) {
    return request.owners() == null
        || request.owners().stream()
            .anyMatch(
                owner ->
                    token.concerns(
                        new PrincipalName(owner.principalType(), owner.principalName())));
  }

  private static DescribedDelegationToken describe(DelegationToken token, short version) {
    var described =
        new DescribedDelegationToken()
            .setPrincipalType(token.owner().type())
            .setPrincipalName(token.owner().name())
            .setIssueTimestamp(token.issuedAt())
            .setExpiryTimestamp(token.expiresAt())
            .setMaxTimestamp(token.endsAt())
            .setTokenId(token.id())
            .setHmac(token.hmac())
            .setRenewers(
                token.renewers().stream()
                    .map(
                        renewer ->
                            new DescribedDelegationTokenRenewer()
                                .setPrincipalType(renewer.type())
                                .setPrincipalName(renewer.name()))
                    .toList());
    if (version >= 3) {
      described
          .setTokenRequesterPrincipalType(token.requester().type())
          .setTokenRequesterPrincipalName(token.requester().name());
    }
    return described;
  }
}

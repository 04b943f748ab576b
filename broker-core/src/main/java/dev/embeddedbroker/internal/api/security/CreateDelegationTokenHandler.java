package dev.embeddedbroker.internal.api.security;

import dev.embeddedbroker.ErrorCode;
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
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.message.CreateDelegationTokenRequestData;
import org.apache.kafka.common.message.CreateDelegationTokenResponseData;

/** CreateDelegationToken, for another owner from version 3 (KIP-373). */
public final class CreateDelegationTokenHandler
    implements Handler<CreateDelegationTokenRequestData, CreateDelegationTokenResponseData> {
  private final Security security;

  public CreateDelegationTokenHandler(Domain domain) {
    this.security = domain.security();
  }

  @Override
  public CreateDelegationTokenRequestData newRequest() {
    return new CreateDelegationTokenRequestData();
  }

  @Override
  public Reply<CreateDelegationTokenResponseData> handle(
      CreateDelegationTokenRequestData request, Caller caller) {
    security.requireTokenAccess(caller.peer());
    PrincipalName requester = PrincipalName.of(caller);
    PrincipalName owner = owner(request, caller);
    if (!owner.equals(requester)) {
      security.access().require(caller, Operation.CREATE_TOKENS, Resource.USER, owner.toString());
    }
    List<PrincipalName> renewers =
        request.renewers().stream()
            .map(each -> new PrincipalName(each.principalType(), each.principalName()))
            .toList();
    if (renewers.stream().anyMatch(renewer -> !renewer.type().equals(PrincipalName.USER))) {
      throw new Refusal(ErrorCode.INVALID_PRINCIPAL_TYPE);
    }
    DelegationToken token =
        security.tokens().create(owner, requester, renewers, request.maxLifetimeMs());
    return Reply.now(
        withPrincipals(request, caller)
            .setIssueTimestampMs(token.issuedAt())
            .setExpiryTimestampMs(token.expiresAt())
            .setMaxTimestampMs(token.endsAt())
            .setTokenId(token.id())
            .setHmac(token.hmac()));
  }

  @Override
  public Reply<CreateDelegationTokenResponseData> refuse(
      CreateDelegationTokenRequestData request, Caller caller, Refusal refusal) {
    // Kafka's controller leaves the times at 0, and its brokers set them to -1.
    long never = refusal.error() == ErrorCode.DELEGATION_TOKEN_AUTH_DISABLED ? 0 : -1;
    return Reply.now(
        withPrincipals(request, caller)
            .setErrorCode(refusal.code())
            .setIssueTimestampMs(never)
            .setExpiryTimestampMs(never)
            .setMaxTimestampMs(never));
  }

  private static CreateDelegationTokenResponseData withPrincipals(
      CreateDelegationTokenRequestData request, Caller caller) {
    PrincipalName owner = owner(request, caller);
    var response =
        new CreateDelegationTokenResponseData()
            .setPrincipalType(owner.type())
            .setPrincipalName(owner.name());
    if (caller.version() >= 3) {
      response
          .setTokenRequesterPrincipalType(PrincipalName.USER)
          .setTokenRequesterPrincipalName(PrincipalName.of(caller).name());
    }
    return response;
  }

  private static PrincipalName owner(CreateDelegationTokenRequestData request, Caller caller) {
    String name = request.ownerPrincipalName();
    return name == null || name.isEmpty()
        ? PrincipalName.of(caller)
        : new PrincipalName(Objects.requireNonNullElse(request.ownerPrincipalType(), ""), name);
  }
}

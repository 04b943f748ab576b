package dev.embeddedbroker.internal.api.security;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.Security;
import dev.embeddedbroker.internal.security.sasl.Login;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;

/** SaslAuthenticate (KIP-152), with the session's lifetime from version 1 (KIP-368). */
public final class SaslAuthenticateHandler
    implements Handler<SaslAuthenticateRequestData, SaslAuthenticateResponseData> {
  private final Security security;

  public SaslAuthenticateHandler(Domain domain) {
    this.security = domain.security();
  }

  @Override
  public SaslAuthenticateRequestData newRequest() {
    return new SaslAuthenticateRequestData();
  }

  @Override
  public Reply<SaslAuthenticateResponseData> handle(
      SaslAuthenticateRequestData request, Caller caller) {
    Login login = security.login(caller.peer());
    if (login == null || login.phase() != Login.Phase.EXCHANGING) {
      throw new Refusal(
          ErrorCode.ILLEGAL_SASL_STATE,
          "SaslAuthenticate request received after successful authentication");
    }
    byte[] answer = login.next(request.authBytes());
    return Reply.now(
        new SaslAuthenticateResponseData()
            .setAuthBytes(answer)
            .setSessionLifetimeMs(login.sessionLifetimeMillis()));
  }

  @Override
  public Reply<SaslAuthenticateResponseData> refuse(
      SaslAuthenticateRequestData request, Caller caller, Refusal refusal) {
    return Reply.of(
        new Outcome(
            new SaslAuthenticateResponseData()
                .setErrorCode(refusal.code())
                .setErrorMessage(refusal.messageOrStock()),
            refusal.error() == ErrorCode.SASL_AUTHENTICATION_FAILED));
  }
}

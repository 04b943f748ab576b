package dev.embeddedbroker.internal.api.security;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Handler;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.Security;
import dev.embeddedbroker.internal.security.sasl.Login;
import java.util.Optional;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.message.SaslHandshakeResponseData;

/** SaslHandshake. After version 0 the mechanism's messages come as bare frames (KIP-43). */
public final class SaslHandshakeHandler
    implements Handler<SaslHandshakeRequestData, SaslHandshakeResponseData> {
  private final Security security;
  private final Settings broker;

  public SaslHandshakeHandler(Domain domain) {
    this.security = domain.security();
    this.broker = domain.configs().broker();
  }

  @Override
  public SaslHandshakeRequestData newRequest() {
    return new SaslHandshakeRequestData();
  }

  @Override
  public Reply<SaslHandshakeResponseData> handle(SaslHandshakeRequestData request, Caller caller) {
    Login login = security.login(caller.peer());
    if (login == null || !login.acceptsHandshake()) {
      throw new Refusal(ErrorCode.ILLEGAL_SASL_STATE);
    }
    SaslHandshakeResponseData response =
        new SaslHandshakeResponseData().setMechanisms(login.mechanismNames());
    if (!login.begin(request.mechanism())) {
      return Reply.of(
          new Outcome(response.setErrorCode(ErrorCode.UNSUPPORTED_SASL_MECHANISM.code()), true));
    }
    if (caller.version() == 0 && login.phase() == Login.Phase.EXCHANGING) {
      caller.peer().setBareFrames(message -> answerBare(message, login, caller.peer()));
    }
    return Reply.now(response);
  }

  @Override
  public Reply<SaslHandshakeResponseData> refuse(
      SaslHandshakeRequestData request, Caller caller, Refusal refusal) {
    return Reply.now(new SaslHandshakeResponseData().setErrorCode(refusal.code()));
  }

  private Optional<byte[]> answerBare(byte[] message, Login login, Peer peer) {
    if (message.length > LoginGate.maxReceiveSize(broker, peer)) {
      return Optional.empty();
    }
    try {
      return Optional.of(login.next(message));
    } catch (Refusal failure) {
      return Optional.empty();
    } finally {
      if (login.phase() != Login.Phase.EXCHANGING) {
        peer.setBareFrames(null);
      }
    }
  }
}

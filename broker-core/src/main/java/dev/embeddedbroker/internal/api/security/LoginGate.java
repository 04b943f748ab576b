package dev.embeddedbroker.internal.api.security;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Stage;
import dev.embeddedbroker.internal.config.ListenerSpec;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.Mismatch;
import dev.embeddedbroker.internal.security.Security;
import dev.embeddedbroker.internal.security.sasl.Login;
import org.apache.kafka.common.message.ApiVersionsResponseData;

/** Lets nothing but the handshake through until a connection has logged in. */
public final class LoginGate implements Stage {
  private final Security security;
  private final Settings broker;
  private final Stage next;

  private LoginGate(Domain domain, Stage next) {
    this.security = domain.security();
    this.broker = domain.configs().broker();
    this.next = next;
  }

  public static Stage before(Stage next, Domain domain) {
    return new LoginGate(domain, next);
  }

  @Override
  public Reply<?> serve(Call<?, ?> call) {
    Login login = security.login(call.caller().peer());
    if (login == null) {
      return next.serve(call);
    }
    if (login.phase() != Login.Phase.LOGGED_IN
        && call.size() > maxReceiveSize(broker, call.caller().peer())) {
      return Reply.hangUp();
    }
    boolean handshake = call.api() == Api.SASL_HANDSHAKE && login.acceptsHandshake();
    return switch (login.phase()) {
      case NEW ->
          call.api() == Api.API_VERSIONS ? serveVersions(call, login) : beginLogin(handshake, call);
      case KNOWS_VERSIONS -> beginLogin(handshake, call);
      case EXCHANGING ->
          call.api() == Api.SASL_AUTHENTICATE ? next.serve(call) : refuseAndHangUp(call);
      case LOGGED_IN -> serveIf(handshake || !login.hasExpired(), call);
      case FAILED -> Reply.hangUp();
    };
  }

  static int maxReceiveSize(Settings broker, Peer peer) {
    return ListenerSpec.settings(peer.entrance().listener(), broker, "")
        .getInt("sasl.server.max.receive.size");
  }

  private Reply<?> beginLogin(boolean handshake, Call<?, ?> call) {
    if (!handshake) {
      security.note(Mismatch.NO_LOGIN);
    }
    return serveIf(handshake, call);
  }

  private Reply<?> serveIf(boolean allowed, Call<?, ?> call) {
    return allowed ? next.serve(call) : Reply.hangUp();
  }

  // A client whose version was too new asks again, so only a success counts.
  private Reply<?> serveVersions(Call<?, ?> call, Login login) {
    Reply<?> reply = next.serve(call);
    reply.whenSettled(
        outcome -> {
          if (outcome.response() instanceof ApiVersionsResponseData versions
              && versions.errorCode() == 0) {
            login.versionsSent();
          }
        });
    return reply;
  }

  private static Reply<?> refuseAndHangUp(Call<?, ?> call) {
    Reply<?> last = Reply.parked();
    call.refuse(
            new Refusal(
                ErrorCode.ILLEGAL_SASL_STATE,
                "Unexpected Kafka request of type " + call.api() + " during SASL authentication."))
        .whenSettled(outcome -> last.settle(new Outcome(outcome.response(), true)));
    return last;
  }
}

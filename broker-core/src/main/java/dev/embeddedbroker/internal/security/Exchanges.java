package dev.embeddedbroker.internal.security;

import dev.embeddedbroker.SaslMechanism;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.security.credentials.Scram;
import dev.embeddedbroker.internal.security.oauth.BearerExchange;
import dev.embeddedbroker.internal.security.sasl.Exchange;
import dev.embeddedbroker.internal.security.sasl.Login;
import dev.embeddedbroker.internal.security.sasl.PlainExchange;
import dev.embeddedbroker.internal.security.sasl.ScramExchange;
import dev.embeddedbroker.internal.time.RealTime;

/** Starts the exchange of each mechanism. Apart from {@link Security}, which every broker loads. */
record Exchanges(Security security, ListenerSecurity listener, Settings broker, RealTime time)
    implements Login.Mechanisms {
  Login loginOf(Peer peer) {
    return new Login(peer, listener.mechanisms, this, time);
  }

  @Override
  public Exchange start(SaslMechanism mechanism) {
    return switch (mechanism) {
      case PLAIN -> new PlainExchange(listener.plainPasswords);
      case SCRAM_SHA_256 ->
          new ScramExchange(Scram.SHA_256, security.scramUsers(), security.tokens());
      case SCRAM_SHA_512 ->
          new ScramExchange(Scram.SHA_512, security.scramUsers(), security.tokens());
      case OAUTHBEARER ->
          new BearerExchange(settings(mechanism), listener.keys, listener.ownSecret, time);
    };
  }

  @Override
  public Settings settings(SaslMechanism mechanism) {
    return listener.listener.settings(broker, mechanism.mechanismName());
  }
}

package dev.embeddedbroker.internal.security;

import dev.embeddedbroker.SaslMechanism;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.security.credentials.Scram;
import dev.embeddedbroker.internal.security.oauth.BearerExchange;
import dev.embeddedbroker.internal.security.sasl.Exchange;
import dev.embeddedbroker.internal.security.sasl.PlainExchange;
import dev.embeddedbroker.internal.security.sasl.ScramExchange;
import dev.embeddedbroker.internal.time.RealTime;
import java.util.function.Function;

/** Starts the exchange of each mechanism. Apart from {@link Security}, which every broker loads. */
record Exchanges(Security security, SecuritySpec spec, Settings broker, RealTime time)
    implements Function<SaslMechanism, Exchange> {
  @Override
  public Exchange apply(SaslMechanism mechanism) {
    return switch (mechanism) {
      case PLAIN -> new PlainExchange(spec.passwords());
      case SCRAM_SHA_256 ->
          new ScramExchange(Scram.SHA_256, security.scramUsers(), security.tokens());
      case SCRAM_SHA_512 ->
          new ScramExchange(Scram.SHA_512, security.scramUsers(), security.tokens());
      case OAUTHBEARER -> new BearerExchange(broker, time);
    };
  }
}

package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.compat.support.RealKafka;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** A pair with SASL, an authorizer and delegation tokens. Scripts log in as a super user. */
final class SecuredBrokers extends Brokers {
  private static final String LISTENER = "SASL_PLAINTEXT";
  private static final Map<String, String> SHARED =
      Map.of(
          "sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER",
          "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
          "delegation.token.secret.key", "wire-key",
          "connections.max.reauth.ms", "3600000",
          "offsets.topic.num.partitions", "1",
          "transaction.state.log.num.partitions", "1");

  @Override
  RealKafka startReal() {
    Map<String, String> config = new HashMap<>(SHARED);
    // Kafka's own connections are not authenticated here.
    config.put("super.users", "User:admin;User:ANONYMOUS");
    config.put(
        "listener.security.protocol.map",
        "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT");
    config.put(
        jaas("plain"), module("plain.Plain") + " user_admin=\"admin-pw\" user_alice=\"alice-pw\";");
    config.put(jaas("scram-sha-256"), module("scram.Scram") + ";");
    config.put(jaas("scram-sha-512"), module("scram.Scram") + ";");
    config.put(
        jaas("oauthbearer"),
        module("oauthbearer.OAuthBearer") + " unsecuredLoginStringClaim_sub=\"admin\";");
    return RealKafka.start(config, LISTENER);
  }

  @Override
  Broker.Builder embedded() {
    Broker.Builder builder = super.embedded().user("admin", "admin-pw").user("alice", "alice-pw");
    SHARED.forEach(builder::config);
    return builder;
  }

  @Override
  String listener() {
    return LISTENER;
  }

  @Override
  void logIn(Link link) {
    Sasl.logIn(link, "PLAIN", Sasl.plain("admin", "admin-pw"));
  }

  /** A connection of any user, who needs no declaring since a token says who it is. */
  static Link connectAs(Wire wire, String user) {
    Link link = wire.connectBare(0);
    Sasl.logIn(link, "OAUTHBEARER", Sasl.bearer(user, Duration.ofHours(2)));
    return link;
  }

  private static String jaas(String mechanism) {
    return "listener.name.sasl_plaintext." + mechanism + ".sasl.jaas.config";
  }

  private static String module(String name) {
    return "org.apache.kafka.common.security." + name + "LoginModule required";
  }
}

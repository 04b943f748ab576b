package dev.embeddedbroker.internal.security;

import dev.embeddedbroker.SaslMechanism;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.config.ListenerSpec;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.security.credentials.Secrets;
import dev.embeddedbroker.internal.security.oauth.BearerExchange;
import dev.embeddedbroker.internal.security.oauth.BearerLoginModule;
import dev.embeddedbroker.internal.security.oauth.KeySet;
import dev.embeddedbroker.internal.security.sasl.JaasUsers;
import dev.embeddedbroker.internal.security.sasl.KafkaClassNames;
import dev.embeddedbroker.internal.security.tls.CertificateAuthority;
import dev.embeddedbroker.internal.security.tls.Tls;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The security of one listener, settled at the broker's start. It is safe to use from any thread.
 */
public final class ListenerSecurity {
  private static final String MECHANISMS = "sasl.enabled.mechanisms";
  private static final String CLIENT_AUTH = "ssl.client.auth";

  final ListenerSpec listener;
  final List<SaslMechanism> mechanisms;
  final Map<String, String> plainPasswords = new LinkedHashMap<>();
  final @Nullable KeySet keys;
  final String ownSecret = Secrets.randomText();
  private final Map<String, String> declaredPasswords;
  private final @Nullable Tls tls;

  /**
   * @param asked what the builder has switched on for this listener
   * @param passwords those of the users that every listener knows
   */
  ListenerSecurity(
      ListenerSpec listener,
      SecurityOptions asked,
      Map<String, String> passwords,
      Map<String, String> config,
      Supplier<CertificateAuthority> authority) {
    this.listener = listener;
    this.declaredPasswords = passwords;
    Settings broker = Configs.declared(config);
    Settings own = listener.settings(broker, "");
    boolean named =
        config.containsKey(MECHANISMS) || config.containsKey(listener.prefix() + MECHANISMS);
    // With no listeners to say otherwise, naming mechanisms asks for a login.
    boolean login =
        listener.protocol().startsWith("SASL_")
            || !asked.mechanisms.isEmpty()
            || (named && !config.containsKey("listeners") && !own.getList(MECHANISMS).isEmpty());
    // Beside a login, Kafka asks for certificates only if the listener's own config says so
    // (KIP-684).
    String clientAuth =
        login
            ? config.getOrDefault(listener.prefix() + CLIENT_AUTH, "none")
            : own.getString(CLIENT_AUTH);
    tls =
        asked.tls || listener.protocol().endsWith("SSL")
            ? new Tls(listener, authority.get(), asked.mutualTls ? "required" : clientAuth, own)
            : null;

    Set<SaslMechanism> enabled = new LinkedHashSet<>(asked.mechanisms);
    if (login && (named || enabled.isEmpty())) {
      own.getList(MECHANISMS).forEach(name -> enabled.add(mechanismNamed(name)));
    }
    // Users and ACLs mean nothing unless clients can say who they are.
    if (enabled.isEmpty()
        && !hasClientCertificates()
        && (login || asked.acls || !asked.passwords.isEmpty())) {
      enabled.add(SaslMechanism.PLAIN);
    }
    mechanisms = List.copyOf(enabled);
    if (enabled.contains(SaslMechanism.PLAIN)) {
      plainPasswords.putAll(JaasUsers.of(listener, broker));
      plainPasswords.putAll(passwords);
    }
    keys =
        enabled.contains(SaslMechanism.OAUTHBEARER)
            ? KeySet.of(listener.settings(broker, "OAUTHBEARER"))
            : null;
  }

  /** What a client needs to log in as the user. */
  public Map<String, Object> clientConfig(String bootstrapServers, String user) {
    SecurityOptions.checkName(user);
    Map<String, Object> config = new LinkedHashMap<>();
    config.put("bootstrap.servers", bootstrapServers);
    config.put(
        "security.protocol", (hasSasl() ? "SASL_" : "") + (tls == null ? "PLAINTEXT" : "SSL"));
    if (tls != null) {
      config.putAll(tls.clientConfig(user));
    }
    if (hasSasl()) {
      config.put("sasl.mechanism", mechanisms.get(0).mechanismName());
      config.put("sasl.jaas.config", jaasLine(user));
    }
    return Collections.unmodifiableMap(config);
  }

  /** Whether clients say who they are, by a login or a certificate. */
  public boolean identifiesClients() {
    return hasSasl() || hasClientCertificates();
  }

  public boolean hasSasl() {
    return !mechanisms.isEmpty();
  }

  public @Nullable Tls tls() {
    return tls;
  }

  String principalOf(String user) {
    return tls == null || hasSasl() ? "User:" + user : tls.principalOf(user);
  }

  /** Adds the configs that say what the builder has put in force, for those who describe them. */
  void describeIn(Map<String, String> config) {
    if (hasSasl()) {
      config.put(
          MECHANISMS,
          mechanisms.stream().map(SaslMechanism::mechanismName).collect(Collectors.joining(",")));
    }
    if (tls != null) {
      config.put(CLIENT_AUTH, tls.clientAuth());
    }
  }

  private boolean hasClientCertificates() {
    return tls != null && tls.asksForCertificates();
  }

  private String jaasLine(String user) {
    if (mechanisms.get(0) == SaslMechanism.OAUTHBEARER) {
      return BearerLoginModule.nameForClients()
          + " required unsecuredLoginStringClaim_sub="
          + quoted(user)
          + " unsecuredLoginStringClaim_"
          + BearerExchange.OWN_CLAIM
          + "="
          + quoted(ownSecret)
          + ";";
    }
    boolean plain = mechanisms.get(0) == SaslMechanism.PLAIN;
    Map<String, String> passwords = plain ? plainPasswords : declaredPasswords;
    String password = passwords.get(user);
    if (password == null) {
      throw new IllegalArgumentException(
          "User \"" + user + "\" is not declared. The users are " + passwords.keySet());
    }
    return (plain ? KafkaClassNames.PLAIN_LOGIN_MODULE : KafkaClassNames.SCRAM_LOGIN_MODULE)
        + " required username="
        + quoted(user)
        + " password="
        + quoted(password)
        + ";";
  }

  private static String quoted(String text) {
    return '"'
        + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n").replace("\r", "\\r")
        + '"';
  }

  private SaslMechanism mechanismNamed(String name) {
    for (SaslMechanism mechanism : SaslMechanism.values()) {
      if (mechanism.mechanismName().equals(name)) {
        return mechanism;
      }
    }
    throw new IllegalArgumentException(
        "Config "
            + MECHANISMS
            + " names "
            + name
            + " for the listener "
            + listener.name()
            + ". The mechanisms are "
            + Arrays.stream(SaslMechanism.values()).map(SaslMechanism::mechanismName).toList());
  }
}

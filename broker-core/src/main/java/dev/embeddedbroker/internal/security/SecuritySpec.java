package dev.embeddedbroker.internal.security;

import dev.embeddedbroker.SaslMechanism;
import dev.embeddedbroker.internal.security.acl.Authorizer;
import dev.embeddedbroker.internal.security.credentials.Secrets;
import dev.embeddedbroker.internal.security.oauth.BearerLoginModule;
import dev.embeddedbroker.internal.security.sasl.KafkaClassNames;
import dev.embeddedbroker.internal.security.tls.Tls;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The security of one broker, settled at its start. It is safe to use from any thread. */
public final class SecuritySpec {
  /** The super user that a broker's own client config logs in as. */
  public static final String ADMIN = "admin";

  private static final String MECHANISMS = "sasl.enabled.mechanisms";
  private static final String AUTHORIZER = "authorizer.class.name";
  private static final String CLIENT_AUTH = "ssl.client.auth";

  private final List<SaslMechanism> mechanisms;
  private final Map<String, String> passwords;
  private final Set<String> superUsers = new HashSet<>();
  private final boolean acls;
  private final boolean allowsIfNoAcl;
  private final @Nullable Tls tls;

  private SecuritySpec(SecurityOptions options, Map<String, String> config, String host) {
    acls = options.acls || namesAuthorizer(config);
    allowsIfNoAcl = flag(config, "allow.everyone.if.no.acl.found");
    tls =
        options.tls
            ? new Tls(
                host,
                options.mutualTls ? "required" : config.getOrDefault(CLIENT_AUTH, "none"),
                config)
            : null;

    Set<SaslMechanism> enabled = new LinkedHashSet<>(options.mechanisms);
    items(config.get(MECHANISMS), ",").forEach(name -> enabled.add(mechanismNamed(name)));
    // Users and ACLs mean nothing unless clients can say who they are.
    if (enabled.isEmpty()
        && !hasClientCertificates()
        && (options.acls || !options.passwords.isEmpty())) {
      enabled.add(SaslMechanism.PLAIN);
    }
    mechanisms = List.copyOf(enabled);

    passwords = new LinkedHashMap<>(options.passwords);
    if (!mechanisms.isEmpty()) {
      passwords.putIfAbsent(ADMIN, Secrets.randomText());
    }
    superUsers.addAll(items(config.get("super.users"), ";"));
    if (!mechanisms.isEmpty() || hasClientCertificates()) {
      superUsers.add(principalOf(ADMIN));
    }
    options.superUsers.forEach(user -> superUsers.add(principalOf(user)));
  }

  /**
   * Settles the builder's options and Kafka's configs into one description.
   *
   * @param host the name that clients connect to, which the broker's certificate must carry
   * @throws IllegalArgumentException if a config is not valid
   */
  public static SecuritySpec of(SecurityOptions options, Map<String, String> config, String host) {
    return new SecuritySpec(options, config, host);
  }

  /** The broker configs that say what is in force, for those who describe them. */
  public Map<String, String> asConfig() {
    Map<String, String> config = new HashMap<>();
    if (!mechanisms.isEmpty()) {
      config.put(MECHANISMS, String.join(",", mechanismNames()));
    }
    if (acls) {
      config.put(AUTHORIZER, KafkaClassNames.AUTHORIZER);
    }
    if (tls != null) {
      config.put(CLIENT_AUTH, tls.clientAuth());
    }
    return config;
  }

  /** What a client needs to log in as the user. */
  public Map<String, Object> clientConfig(String bootstrapServers, String user) {
    SecurityOptions.checkName(user);
    Map<String, Object> config = new LinkedHashMap<>();
    config.put("bootstrap.servers", bootstrapServers);
    config.put("security.protocol", protocol());
    if (tls != null) {
      config.putAll(tls.clientConfig(user));
    }
    if (!mechanisms.isEmpty()) {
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

  List<SaslMechanism> mechanisms() {
    return mechanisms;
  }

  List<String> mechanismNames() {
    return mechanisms.stream().map(SaslMechanism::mechanismName).toList();
  }

  Map<String, String> passwords() {
    return Collections.unmodifiableMap(passwords);
  }

  /** A new authorizer with no ACLs, or null if they are not enforced. */
  @Nullable Authorizer newAuthorizer() {
    return acls ? new Authorizer(superUsers, allowsIfNoAcl) : null;
  }

  private String protocol() {
    return (hasSasl() ? "SASL_" : "") + (tls == null ? "PLAINTEXT" : "SSL");
  }

  private boolean hasClientCertificates() {
    return tls != null && tls.asksForCertificates();
  }

  private String principalOf(String user) {
    return tls == null || hasSasl() ? "User:" + user : tls.principalOf(user);
  }

  private String jaasLine(String user) {
    if (mechanisms.get(0) == SaslMechanism.OAUTHBEARER) {
      return BearerLoginModule.nameForClients()
          + " required unsecuredLoginStringClaim_sub="
          + quoted(user)
          + ";";
    }
    String password = passwords.get(user);
    if (password == null) {
      throw new IllegalArgumentException(
          "User \"" + user + "\" is not declared. The users are " + passwords.keySet());
    }
    String module =
        mechanisms.get(0) == SaslMechanism.PLAIN
            ? KafkaClassNames.PLAIN_LOGIN_MODULE
            : KafkaClassNames.SCRAM_LOGIN_MODULE;
    return module + " required username=" + quoted(user) + " password=" + quoted(password) + ";";
  }

  private static String quoted(String text) {
    return '"'
        + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n").replace("\r", "\\r")
        + '"';
  }

  private static boolean namesAuthorizer(Map<String, String> config) {
    String name = config.getOrDefault(AUTHORIZER, "").trim();
    if (!name.isEmpty()
        && !name.equals(KafkaClassNames.AUTHORIZER)
        && !name.equals(KafkaClassNames.ZOOKEEPER_AUTHORIZER)) {
      throw new IllegalArgumentException(
          "Config "
              + AUTHORIZER
              + " can only be "
              + KafkaClassNames.AUTHORIZER
              + ", not "
              + name
              + ": this broker loads no plug-ins");
    }
    return !name.isEmpty();
  }

  private static boolean flag(Map<String, String> config, String name) {
    String value = config.getOrDefault(name, "false").trim();
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException(
          "Config " + name + " is true or false, not \"" + value + "\"");
    }
    return Boolean.parseBoolean(value);
  }

  private static SaslMechanism mechanismNamed(String name) {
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
            + ". The mechanisms are "
            + Arrays.stream(SaslMechanism.values()).map(SaslMechanism::mechanismName).toList());
  }

  private static List<String> items(@Nullable String list, String separator) {
    return list == null
        ? List.of()
        : Arrays.stream(list.split(separator, -1))
            .map(String::trim)
            .filter(item -> !item.isEmpty())
            .toList();
  }
}

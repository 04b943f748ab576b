package dev.embeddedbroker.internal.security;

import dev.embeddedbroker.SaslMechanism;
import dev.embeddedbroker.internal.config.ListenerSpec;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.security.acl.Authorizer;
import dev.embeddedbroker.internal.security.credentials.Secrets;
import dev.embeddedbroker.internal.security.sasl.KafkaClassNames;
import dev.embeddedbroker.internal.security.tls.CertificateAuthority;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The security of one broker, settled at its start. It is safe to use from any thread. */
public final class SecuritySpec {
  private static final String AUTHORIZER = "authorizer.class.name";

  private final Map<String, ListenerSecurity> listeners = new LinkedHashMap<>();
  private final Map<String, String> passwords;
  private final Set<String> superUsers = new HashSet<>();
  private final String ownUser;
  private final boolean acls;
  private final boolean allowsIfNoAcl;
  private @Nullable CertificateAuthority authority;

  /**
   * Settles the builder's options, which are for the first listener, and Kafka's configs.
   *
   * @throws IllegalArgumentException if a config is not valid
   */
  public SecuritySpec(
      SecurityOptions options, Map<String, String> config, List<ListenerSpec> specs) {
    acls = options.acls || namesAuthorizer(config);
    allowsIfNoAcl = flag(config, "allow.everyone.if.no.acl.found");
    // Where the user brings identities of their own, one of them may be an admin that is no super
    // user.
    boolean ownIdentities =
        config.keySet().stream()
                .anyMatch(
                    name ->
                        name.matches(
                            ".*(sasl\\.jaas\\.config|ssl\\.truststore\\..*|jwks\\.endpoint\\.url)"))
            || (config.containsKey("listeners")
                && System.getProperty("java.security.auth.login.config") != null);
    ownUser = ownIdentities ? "embedded-admin" : "admin";
    passwords = new LinkedHashMap<>(options.passwords);
    passwords.putIfAbsent(ownUser, Secrets.randomText());
    superUsers.addAll(items(config.get("super.users"), ";"));
    for (ListenerSpec spec : specs) {
      ListenerSecurity listener =
          new ListenerSecurity(
              spec,
              listeners.isEmpty() ? options : new SecurityOptions(),
              passwords,
              config,
              this::authority);
      listeners.put(spec.name(), listener);
      if (listener.identifiesClients()) {
        superUsers.add(listener.principalOf(ownUser));
      }
      options.superUsers.forEach(user -> superUsers.add(listener.principalOf(user)));
    }
  }

  /** Whether configs alone ask for any security. */
  public static boolean isAskedFor(Map<String, String> config, List<ListenerSpec> specs) {
    return !config.isEmpty()
        && (config.containsKey(AUTHORIZER)
            || config.keySet().stream().anyMatch(name -> name.endsWith("sasl.enabled.mechanisms"))
            || specs.stream().anyMatch(spec -> !spec.protocol().equals(ListenerSpec.PLAINTEXT)));
  }

  /** Adds the broker configs that say what is in force, for those who describe them. */
  public void describeIn(Map<String, String> config) {
    if (!config.containsKey("listeners")) {
      of("").describeIn(config);
    }
    if (acls) {
      config.put(AUTHORIZER, KafkaClassNames.AUTHORIZER);
    }
  }

  /** The super user that a broker's own client config logs in as. */
  public String ownUser() {
    return ownUser;
  }

  /** For a name that no listener has, it is the first. */
  public ListenerSecurity of(String listener) {
    return listeners.getOrDefault(listener, listeners.values().iterator().next());
  }

  List<SaslMechanism> mechanisms() {
    return listeners.values().stream()
        .flatMap(listener -> listener.mechanisms.stream())
        .distinct()
        .toList();
  }

  Map<String, String> passwords() {
    return Collections.unmodifiableMap(passwords);
  }

  /** A new authorizer with no ACLs, or null if they are not enforced. */
  @Nullable Authorizer newAuthorizer() {
    Set<String> exempt = new HashSet<>(superUsers);
    exempt.add(Peer.OF_THE_BROKER);
    return acls ? new Authorizer(exempt, allowsIfNoAcl) : null;
  }

  private CertificateAuthority authority() {
    if (authority == null) {
      authority = new CertificateAuthority();
    }
    return authority;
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

  private static List<String> items(@Nullable String list, String separator) {
    return list == null
        ? List.of()
        : Arrays.stream(list.split(separator, -1))
            .map(String::trim)
            .filter(item -> !item.isEmpty())
            .toList();
  }
}

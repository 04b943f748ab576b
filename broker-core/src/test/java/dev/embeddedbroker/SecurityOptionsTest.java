package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** What the builder makes of its security options. */
class SecurityOptionsTest {
  @Test
  void usersAndAclsSwitchOnPlainUnlessClientsAreKnownOtherwise() {
    assertThat(protocol(Broker.builder().enforceAcls())).isEqualTo("SASL_PLAINTEXT PLAIN");
    assertThat(protocol(Broker.builder().tls().user("alice", "pw"))).isEqualTo("SASL_SSL PLAIN");
    assertThat(protocol(Broker.builder().mutualTls().enforceAcls())).isEqualTo("SSL null");
    assertThat(protocol(Broker.builder().config("sasl.enabled.mechanisms", "SCRAM-SHA-256, PLAIN")))
        .isEqualTo("SASL_PLAINTEXT SCRAM-SHA-256");
  }

  @Test
  void mistakesAreNamedAndPasswordsAreNot() {
    refused(
        builder -> builder.user("alice", "hunter2").user("alice", "hunter3"),
        "\"alice\" is declared twice");
    refused(builder -> builder.user("alice", ""), "is empty");
    refused(builder -> builder.user(" ", "hunter2"), "is blank");
    refused(builder -> builder.superUser("User:alice"), "super.users");
    refused(builder -> builder.config("sasl.enabled.mechanisms", "GSSAPI"), "names GSSAPI");
    refused(
        builder -> builder.config("authorizer.class.name", "com.example.Own"), "loads no plug-ins");
    refused(
        builder -> builder.enforceAcls().config("allow.everyone.if.no.acl.found", "yes"),
        "true or false");
    refused(builder -> builder.tls().config("ssl.client.auth", "yes"), "ssl.client.auth");
    refused(builder -> builder.tls().config("ssl.enabled.protocols", "TLSv9"), "TLSv9");
    refused(
        builder -> builder.mutualTls().config("ssl.principal.mapping.rules", "RULE:^OU=(.*)$/$1/"),
        "CN=admin");
  }

  @Test
  void aUserMustExist() {
    try (Broker secured = Broker.builder().user("alice", "hunter2").start();
        Broker open = Broker.builder().start()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> secured.clientConfig("bob"))
          .withMessage("User \"bob\" is not declared. The users are [alice, admin]");
      assertThatIllegalStateException()
          .isThrownBy(() -> open.clientConfig("alice"))
          .withMessageContaining("no users");
    }
  }

  @Test
  void anUnsecuredBrokerLoadsNoSecurity() throws Exception {
    Set<String> loaded = OwnLoader.serveOneRecord();
    assertThat(loaded).anyMatch(name -> name.endsWith(".ProduceHandler"));
    assertThat(
            loaded.stream()
                .filter(
                    name ->
                        name.matches(
                            "(dev\\.embeddedbroker.*\\.security|javax\\.crypto|.*\\.ssl)\\..*"))
                .map(name -> name.substring(name.lastIndexOf('.') + 1)))
        .isSubsetOf("Security", "Access", "Access$1", "Operation", "Resource");
  }

  private static String protocol(Broker.Builder builder) {
    try (Broker broker = builder.start()) {
      return broker.clientConfig().get("security.protocol")
          + " "
          + broker.clientConfig().get("sasl.mechanism");
    }
  }

  private static void refused(UnaryOperator<Broker.Builder> options, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> options.apply(Broker.builder()).start().close())
        .withMessageContaining(cause)
        .withMessageNotContaining("hunter");
  }
}

package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.SaslMechanism;
import dev.embeddedbroker.kit.internal.remote.Skips;
import dev.embeddedbroker.kit.internal.targets.Declaration;
import dev.embeddedbroker.kit.internal.targets.RealClusters;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.opentest4j.TestAbortedException;

/** Injected clients on secured brokers. These are the user's clients, and the jar is shaded. */
class SecuredBrokerTest {
  @Test
  @EmbeddedBroker(topics = "orders", users = "alice=a=b", enforceAcls = true)
  void plain(
      Producer<String, String> admin, @InjectClient(user = "alice") Producer<String, String> alice)
      throws Exception {
    onlyTheFirstMayWrite(admin, alice);
  }

  @Test
  @EmbeddedBroker(
      topics = "orders",
      tls = true,
      sasl = SaslMechanism.SCRAM_SHA_512,
      users = {"ops=1", "alice=2"},
      superUsers = "ops")
  void scramOverTls(
      @InjectClient(user = "ops") Producer<String, String> ops,
      @InjectClient(user = "alice") Producer<String, String> alice)
      throws Exception {
    onlyTheFirstMayWrite(ops, alice);
  }

  @Test
  @EmbeddedBroker(
      topics = "orders",
      sasl = SaslMechanism.OAUTHBEARER,
      config = "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer")
  void bearerTokens(
      Producer<String, String> admin, @InjectClient(user = "alice") Producer<String, String> alice)
      throws Exception {
    onlyTheFirstMayWrite(admin, alice);
  }

  @Test
  @EmbeddedBroker(
      topics = "orders",
      users = {"alice=1", "bob=2"},
      enforceAcls = true)
  void aclsForRangesOfHosts(
      Admin admin,
      @InjectClient(user = "alice") Producer<String, String> alice,
      @InjectClient(user = "bob") Producer<String, String> bob)
      throws Exception {
    var orders =
        new ResourcePattern(
            org.apache.kafka.common.resource.ResourceType.TOPIC, "orders", PatternType.LITERAL);
    admin
        .createAcls(
            List.of(
                new AclBinding(
                    orders,
                    new AccessControlEntry(
                        "User:alice", "127.0.0.0/8", AclOperation.WRITE, AclPermissionType.ALLOW)),
                new AclBinding(
                    orders,
                    new AccessControlEntry(
                        "User:bob", "10.0.0.0/8", AclOperation.WRITE, AclPermissionType.ALLOW))))
        .all()
        .get();
    onlyTheFirstMayWrite(alice, bob);
  }

  @Test
  void aMalformedUserIsNotQuoted() {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> new Declaration(Map.of("users", new String[] {"alice:hunter2"})).toBuilder())
        .withMessageContaining("name=password")
        .withMessageNotContaining("hunter2");
    assertThat(new Declaration(Map.of("users", new String[] {"alice=hunter2"})).toString())
        .doesNotContain("hunter2");
  }

  @Test
  void realTargetsSkipDeclaredSecurity() throws Exception {
    EmbeddedBroker secured =
        getClass()
            .getDeclaredMethod("plain", Producer.class, Producer.class)
            .getAnnotation(EmbeddedBroker.class);
    assertThatThrownBy(
            () ->
                RealClusters.check(
                    Declaration.of(secured).toBuilder(),
                    new Skips("testcontainers", false, TestAbortedException::new)))
        .isInstanceOf(org.opentest4j.TestAbortedException.class)
        .hasMessageContaining("security");
  }

  @Nested
  class Registered {
    @RegisterExtension
    final EmbeddedBrokerExtension kafka =
        EmbeddedBrokerExtension.builder().topic("orders", 1).mutualTls().enforceAcls().build();

    @Test
    void clientCertificates(
        Producer<String, String> admin,
        @InjectClient(user = "alice") Producer<String, String> alice)
        throws Exception {
      onlyTheFirstMayWrite(admin, alice);
    }
  }

  private static void onlyTheFirstMayWrite(
      Producer<String, String> allowed, Producer<String, String> denied) throws Exception {
    assertThat(allowed.send(new ProducerRecord<>("orders", "tea")).get().offset()).isZero();
    assertThatThrownBy(() -> denied.send(new ProducerRecord<>("orders", "cake")).get())
        .hasRootCauseInstanceOf(AuthorizationException.class);
  }
}

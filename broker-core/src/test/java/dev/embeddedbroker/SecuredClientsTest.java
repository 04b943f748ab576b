package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnsupportedSaslMechanismException;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.token.delegation.DelegationToken;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real clients, configured by nothing but what the broker gives out. */
class SecuredClientsTest {
  private static final String AWKWARD_NAME = "al,ice \"x\"";
  private static final String AWKWARD_PASSWORD = "pä ss\\\"word;=";

  @ParameterizedTest
  @EnumSource(SaslMechanism.class)
  void eachMechanismLogsInAsItsUser(SaslMechanism mechanism) throws Exception {
    try (Broker broker = tokens().sasl(mechanism).user(AWKWARD_NAME, AWKWARD_PASSWORD).start()) {
      assertThat(whoIs(broker.clientConfig(AWKWARD_NAME))).isEqualTo("User:" + AWKWARD_NAME);
      assertThat(whoIs(broker.clientConfig())).isEqualTo("User:admin");
    }
  }

  @ParameterizedTest
  @EnumSource(names = "OAUTHBEARER", mode = EnumSource.Mode.EXCLUDE)
  void aWrongPasswordFailsAndIsNotKept(SaslMechanism mechanism) {
    try (Broker broker = Broker.builder().sasl(mechanism).user("alice", "hunter2").start()) {
      Map<String, Object> config = new HashMap<>(broker.clientConfig("alice"));
      config.compute(
          "sasl.jaas.config", (name, line) -> line.toString().replace("hunter2", "hunter3"));
      assertThatThrownBy(() -> whoIs(config))
          .cause()
          .isInstanceOf(SaslAuthenticationException.class)
          .hasMessageNotContaining("hunter");
      assertThat(broker.requests())
          .anyMatch(request -> request.errors().contains(ErrorCode.SASL_AUTHENTICATION_FAILED));
      assertThat(broker.requests() + " " + broker).doesNotContain("hunter");
    }
  }

  @Test
  void aMechanismThatIsNotEnabledIsNamed() {
    try (Broker broker = Broker.builder().sasl(SaslMechanism.SCRAM_SHA_512).start()) {
      assertThatThrownBy(() -> whoIs(Clients.config(broker, "sasl.mechanism", "SCRAM-SHA-256")))
          .cause()
          .isInstanceOf(UnsupportedSaslMechanismException.class)
          .hasMessageContaining("[SCRAM-SHA-512]");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
  void largeRecordsCrossTlsOnEveryNode(String protocol) {
    String large = "x".repeat(900_000);
    try (Broker broker =
            Broker.builder()
                .tls()
                .sasl(SaslMechanism.SCRAM_SHA_256)
                .config("ssl.enabled.protocols", protocol)
                .nodes(2)
                .topic("orders", 2)
                .start();
        var producer = Clients.producer(broker);
        var consumer = Clients.consumer(broker, "group.id", "billing")) {
      assertThat(broker.clientConfig()).containsEntry("security.protocol", "SASL_SSL");
      producer.send(new ProducerRecord<>("orders", 0, null, large));
      producer.send(new ProducerRecord<>("orders", 1, null, large));
      consumer.subscribe(List.of("orders"));
      assertThat(Clients.poll(consumer, 2)).allMatch(large::equals);
    }
  }

  @Test
  void aClientCertificateNamesThePrincipal() throws Exception {
    try (Broker broker = tokens().mutualTls().start()) {
      assertThat(whoIs(broker.clientConfig("alice"))).isEqualTo("User:CN=alice");
      assertThat(whoIs(broker.clientConfig("CN=billing, OU=Shop")))
          .isEqualTo("User:CN=billing,OU=Shop");
      assertThat(broker.clientConfig("alice")).isEqualTo(broker.clientConfig("alice"));
    }
  }

  @Test
  void mappingRulesApplyToSuperUsersToo() throws Exception {
    try (Broker broker =
            tokens()
                .mutualTls()
                .superUser("ops")
                .config("ssl.principal.mapping.rules", "RULE:^CN=(.*)$/$1/U")
                .start();
        Admin ops = Admin.create(broker.clientConfig("ops"))) {
      assertThat(whoIs(broker.clientConfig("alice"))).isEqualTo("User:ALICE");
      assertThat(ops.describeAcls(AclBindingFilter.ANY).values().get()).isEmpty();
    }
  }

  @Test
  void anotherBrokersCertificatesAreRefusedByBothEnds() {
    try (Broker broker = Broker.builder().mutualTls().start();
        Broker other = Broker.builder().mutualTls().start()) {
      Map<String, Object> foreign = other.clientConfig();
      Map<String, Object> withNone = Clients.config(broker);
      withNone.keySet().removeIf(name -> name.startsWith("ssl.keystore"));
      for (Map<String, Object> config :
          List.of(
              withNone,
              Clients.config(
                  broker,
                  "ssl.truststore.certificates",
                  foreign.get("ssl.truststore.certificates")),
              Clients.config(
                  broker,
                  "ssl.keystore.key",
                  foreign.get("ssl.keystore.key"),
                  "ssl.keystore.certificate.chain",
                  foreign.get("ssl.keystore.certificate.chain")))) {
        assertThatThrownBy(() -> whoIs(config))
            .hasCauseInstanceOf(SslAuthenticationException.class);
      }
      assertThat(broker.requests()).isEmpty();
    }
  }

  @Test
  void plainTextOnATlsPortIsNotServed() throws Exception {
    try (Broker broker = Broker.builder().tls().start();
        Socket socket =
            new Socket("127.0.0.1", Integer.parseInt(broker.bootstrapServers().split(":", 2)[1]))) {
      socket.setSoTimeout(60_000);
      byte[] apiVersions = {0, 0, 0, 10, 0, 18, 0, 0, 0, 0, 0, 1, 0, 0};
      socket.getOutputStream().write(apiVersions);
      socket.getInputStream().readAllBytes();
      assertThat(broker.requests()).isEmpty();
    }
  }

  @Test
  void aclsDecideWhatAUserMayDo() throws Exception {
    try (Broker broker =
            Broker.builder()
                .enforceAcls()
                .user("alice", "pw")
                .topic("orders", 1)
                .topic("salaries", 1)
                .start();
        Admin admin = Clients.admin(broker)) {
      var entry =
          new AccessControlEntry("User:alice", "*", AclOperation.ALL, AclPermissionType.ALLOW);
      admin
          .createAcls(
              List.of(
                  new AclBinding(
                      new ResourcePattern(ResourceType.TOPIC, "ord", PatternType.PREFIXED), entry)))
          .all()
          .get();
      try (var alice =
          new KafkaProducer<>(
              broker.clientConfig("alice"), new StringSerializer(), new StringSerializer())) {
        assertThat(alice.send(new ProducerRecord<>("orders", "tea")).get().offset()).isZero();
        assertThatThrownBy(() -> alice.send(new ProducerRecord<>("salaries", "more")).get())
            .hasCauseInstanceOf(TopicAuthorizationException.class);
        admin.deleteAcls(List.of(AclBindingFilter.ANY)).all().get();
        assertThatThrownBy(() -> alice.send(new ProducerRecord<>("orders", "cake")).get())
            .hasCauseInstanceOf(TopicAuthorizationException.class);
      }
    }
  }

  @Test
  void kafkasOwnConfigsSwitchTheAuthorizerOn() throws Exception {
    var builder =
        Broker.builder()
            .topic("open", 1)
            .topic("guarded", 1)
            .config(
                "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
            .config("allow.everyone.if.no.acl.found", true);
    var entry =
        new AccessControlEntry("User:alice", "*", AclOperation.READ, AclPermissionType.ALLOW);
    for (String superUsers : List.of("User:bob", "User:bob; User:ANONYMOUS")) {
      try (Broker broker = builder.config("super.users", superUsers).start();
          Admin anonymous = Clients.admin(broker)) {
        anonymous
            .createAcls(
                List.of(
                    new AclBinding(
                        new ResourcePattern(ResourceType.TOPIC, "guarded", PatternType.LITERAL),
                        entry)))
            .all()
            .get();
        assertThat(anonymous.listTopics().names().get())
            .isEqualTo(
                superUsers.contains("ANONYMOUS") ? Set.of("open", "guarded") : Set.of("open"));
      }
    }
  }

  @Test
  void aChangedScramPasswordAndADelegationTokenLogIn() throws Exception {
    try (Broker broker = tokens().sasl(SaslMechanism.SCRAM_SHA_512).user("alice", "old").start();
        Admin alice = Admin.create(broker.clientConfig("alice"))) {
      DelegationToken token = alice.createDelegationToken().delegationToken().get();
      alice
          .alterUserScramCredentials(
              List.of(
                  new UserScramCredentialUpsertion(
                      "alice", new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), "new")))
          .all()
          .get();
      assertThat(whoIs(scram(broker, "alice", "new", ""))).isEqualTo("User:alice");
      assertThatThrownBy(() -> whoIs(broker.clientConfig("alice")))
          .hasCauseInstanceOf(SaslAuthenticationException.class);

      try (Admin delegate =
          Admin.create(
              scram(
                  broker,
                  token.tokenInfo().tokenId(),
                  token.hmacAsBase64String(),
                  " tokenauth=true"))) {
        assertThat(delegate.listTopics().names().get()).isEmpty();
      }
      assertThat(broker.requests().toString())
          .doesNotContain(token.hmacAsBase64String(), "token-key");
    }
  }

  @Test
  void aClientRenewsItsSessionOnTheSameConnection() {
    try (Broker broker =
            Broker.builder()
                .sasl(SaslMechanism.PLAIN)
                .config("connections.max.reauth.ms", 1500)
                .topic("orders", 1)
                .start();
        var producer = Clients.producer(broker)) {
      // Each new connection asks for the versions, and a re-authentication does not.
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInterval(Duration.ofMillis(20))
          .until(
              () -> {
                producer.send(new ProducerRecord<>("orders", "tea")).get();
                return count(broker, Api.SASL_AUTHENTICATE) > count(broker, Api.API_VERSIONS);
              });
    }
  }

  @Test
  void clientsOverTheirQuotasAreThrottledAndThenServed() throws Exception {
    try (Broker broker = Broker.builder().topic("orders", 1).start();
        Admin admin = Clients.admin(broker);
        var producer = Clients.producer(broker, "client.id", "greedy");
        var consumer = Clients.consumer(broker, "client.id", "greedy")) {
      var limits =
          List.of(
              new ClientQuotaAlteration.Op("producer_byte_rate", 10_000.0),
              new ClientQuotaAlteration.Op("consumer_byte_rate", 10_000.0));
      admin
          .alterClientQuotas(
              List.of(
                  new ClientQuotaAlteration(
                      new ClientQuotaEntity(Map.of("client-id", "greedy")), limits)))
          .all()
          .get();
      // A whole window's worth, and a fifth of a second more.
      producer.send(new ProducerRecord<>("orders", "x".repeat(102_000))).get();
      assertThat(metric(producer.metrics(), "produce-throttle-time-max")).isBetween(200.0, 300.0);
      producer.send(new ProducerRecord<>("orders", "more")).get();

      consumer.assign(List.of(new TopicPartition("orders", 0)));
      assertThat(Clients.poll(consumer, 2)).hasSize(2);
      assertThat(metric(consumer.metrics(), "fetch-throttle-time-max")).isPositive();
    }
  }

  private static Broker.Builder tokens() {
    return Broker.builder().config("delegation.token.secret.key", "token-key");
  }

  /** The owner of a new delegation token is the principal that the broker sees. */
  private static String whoIs(Map<String, Object> config) throws Exception {
    try (Admin admin = Admin.create(config)) {
      return admin.createDelegationToken().delegationToken().get().tokenInfo().owner().toString();
    }
  }

  private static Map<String, Object> scram(
      Broker broker, String user, String password, String more) {
    return Clients.config(
        broker,
        "sasl.jaas.config",
        "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"%s\" password=\"%s\"%s;"
            .formatted(user, password, more));
  }

  private static long count(Broker broker, Api api) {
    return broker.requests().stream().filter(request -> request.api() == api).count();
  }

  private static double metric(Map<MetricName, ? extends Metric> metrics, String name) {
    return metrics.values().stream()
        .filter(metric -> metric.metricName().name().equals(name))
        .mapToDouble(metric -> (Double) metric.metricValue())
        .max()
        .orElseThrow();
  }
}

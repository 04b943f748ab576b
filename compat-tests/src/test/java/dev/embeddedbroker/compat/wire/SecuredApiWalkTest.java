package dev.embeddedbroker.compat.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.message.CreateDelegationTokenResponseData;
import org.apache.kafka.common.message.DescribeDelegationTokenResponseData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Walks every version of every API that the broker advertises, as a client with no rights. */
class SecuredApiWalkTest {
  private static final String SECRET = "secret";
  private static final String SECRET_RETENTION = "987654321";
  private static final String OUTSIDER = "outsider";
  private static final Pattern DENIAL = Pattern.compile("rrorCode=(29|30|31|53|63|65)\\b");
  private static final Pattern MEASURED = Pattern.compile("(usableBytes|totalBytes)=\\d+");
  private static final Set<Api> HANDSHAKE =
      Set.of(Api.API_VERSIONS, Api.SASL_HANDSHAKE, Api.SASL_AUTHENTICATE);

  /**
   * As on Kafka, these answer anyone, with no more than the cluster's address or what is theirs.
   */
  private static final Set<Api> FILTERED =
      Set.of(
          Api.DESCRIBE_CLUSTER,
          Api.LIST_GROUPS,
          Api.LIST_TRANSACTIONS,
          Api.CREATE_DELEGATION_TOKEN,
          Api.DESCRIBE_DELEGATION_TOKEN);

  private final SecuredBrokers brokers = new SecuredBrokers();
  private final Broker broker =
      brokers
          .embedded()
          .topic("orders", 1, Map.of("retention.ms", SECRET_RETENTION))
          .topic("secret-topic", 1)
          .start();
  private final Wire wire =
      new Wire(brokers, broker.bootstrapServers(), false, Api.API_VERSIONS, 0, "walk");
  private final Samples samples = new Samples(wire.awaitTopic("orders", 1), "billing", "payments");

  private List<String> before;

  @BeforeEach
  void fill() {
    fillWithSecrets();
    // The first look may create internal topics.
    allThatASuperUserSees();
    before = allThatASuperUserSees();
  }

  @AfterEach
  void stop() {
    wire.close();
    broker.close();
  }

  @Test
  void nothingButTheHandshakeIsServedBeforeLogin() {
    walk(
        (api, version) -> {
          try (Link link = wire.connectBare(0)) {
            link.send(samples.of(api), version);
            assertThat(link.readFrame()).as("The reply to %s %d", api, version).isNull();
          }
        });
    assertUnchanged();
  }

  @Test
  void nothingIsServedInTheMiddleOfALogin() {
    walk(
        (api, version) -> {
          try (Link link = wire.connectBare(0)) {
            link.quietly(Sasl.handshake("SCRAM-SHA-256"), 1);
            link.quietly(Sasl.authenticate("n,,n=admin,r=nonce"));
            assertKeepsSecrets(link.send(samples.of(api), version).getOrClosed(), version);
            link.expectClosed();
          }
        });
    assertUnchanged();
  }

  @Test
  void aPrincipalWithNoAclsIsDeniedEachRequest() {
    Link outsider = SecuredBrokers.connectAs(wire, OUTSIDER);
    List<String> served = new ArrayList<>();
    walk(
        (api, version) -> {
          ApiMessage response = outsider.quietly(samples.of(api), version);
          // Some old versions have no place for the error, and are left empty.
          boolean empty = response.equals(ApiMessageType.fromApiKey(api.key()).newResponse());
          if (!FILTERED.contains(api) && !empty && !DENIAL.matcher(response.toString()).find()) {
            served.add(version + " " + response);
          }
        });
    assertThat(served).isEmpty();
  }

  @Test
  void aPrincipalWithNoAclsReadsAndChangesNothing() {
    assertThat(before.toString())
        .contains(
            SECRET_RETENTION,
            "secret-topic",
            "secret-client",
            "secret-note",
            "secret-transaction",
            "secret-user",
            "secret-acl",
            "secret-quota",
            "secret-renewer");

    Samples ofNewThings = new Samples(new TestTopic("new", Uuid.randomUuid()), "new", "new");
    walk(
        (api, version) -> {
          try (Link outsider = SecuredBrokers.connectAs(wire, OUTSIDER)) {
            for (Samples each : List.of(samples, ofNewThings)) {
              each.variantsOf(api, version)
                  .forEach(
                      request -> assertKeepsSecrets(outsider.quietly(request, version), version));
            }
          }
        });
    assertUnchanged();
  }

  private void assertUnchanged() {
    List<String> after = allThatASuperUserSees();
    for (int i = 0; i < before.size(); i++) {
      assertThat(after.get(i)).isEqualTo(before.get(i));
    }
  }

  private static void walk(BiConsumer<Api, Integer> step) {
    for (Api api : Api.values()) {
      if (!HANDSHAKE.contains(api)) {
        DeniedWireTest.versionsOf(api).forEach(version -> step.accept(api, version));
      }
    }
  }

  private static void assertKeepsSecrets(ApiMessage response, int version) {
    if (response != null) {
      ByteBuffer bytes = MessageUtil.toByteBufferAccessor(response, (short) version).buffer();
      assertThat(ISO_8859_1.decode(bytes).toString())
          .as("%s", response)
          .doesNotContain(SECRET, SECRET_RETENTION);
    }
  }

  private void fillWithSecrets() {
    var records =
        MemoryRecords.withRecords(Compression.NONE, new SimpleRecord(SECRET.getBytes(ISO_8859_1)));
    ProduceRequestData produce = (ProduceRequestData) samples.of(Api.PRODUCE);
    produce
        .setTransactionalId(null)
        .topicData()
        .forEach(topic -> topic.partitionData().get(0).setRecords(records));
    succeed(produce);

    Samples secrets =
        new Samples(
                wire.awaitTopic("orders", 1),
                wire.group("secret-group"),
                wire.transactionalId("secret-transaction"))
            .put("secret-note", "committedMetadata")
            .put("User:secret-acl", "principal")
            .put("secret-quota", "entityName")
            .put("secret-renewer", "principalName ownerPrincipalName")
            .put("", "memberId");
    Stream.of(Api.OFFSET_COMMIT, Api.INIT_PRODUCER_ID, Api.CREATE_ACLS, Api.ALTER_CLIENT_QUOTAS)
        .forEach(api -> succeed(secrets.of(api)));
    CreateDelegationTokenResponseData token = succeed(secrets.of(Api.CREATE_DELEGATION_TOKEN));
    succeed(
        new AlterUserScramCredentialsRequestData()
            .setUpsertions(
                List.of(Sasl.credential("secret-user", ScramMechanism.SCRAM_SHA_256, "pw"))));

    secrets.put("billing", "groupId").put("payments", "transactionalId");
    succeed(secrets.of(Api.OFFSET_COMMIT));
    InitProducerIdResponseData producer = succeed(secrets.of(Api.INIT_PRODUCER_ID));
    JoinGroupResponseData member =
        wire.connect()
            .clientId("secret-client")
            .quietly(
                secrets.put(600_000, "sessionTimeoutMs rebalanceTimeoutMs").of(Api.JOIN_GROUP), 3);
    assertThat(member.errorCode()).isZero();

    // The outsider knows all that it takes to act, and lacks only the right to.
    samples
        .put(token.hmac(), "hmac")
        .put(producer.producerId(), "producerId")
        .put(producer.producerEpoch(), "producerEpoch")
        .put(member.generationId(), "generationId generationIdOrMemberEpoch");
  }

  private <R extends ApiMessage> R succeed(ApiMessage request) {
    R response = wire.quietly(request);
    assertThat(response.toString()).doesNotContainPattern("rrorCode=[^0]");
    return response;
  }

  private List<String> allThatASuperUserSees() {
    List<String> seen = new ArrayList<>();
    for (Api api : Api.values()) {
      boolean onlyReads = api.name().matches(".*DESCRIBE.*|LIST_.*|METADATA|OFFSET_FETCH");
      // The quorum's description has the time of day in it.
      if (onlyReads && api != Api.DESCRIBE_QUORUM && !DeniedWireTest.versionsOf(api).isEmpty()) {
        for (ApiMessage request : samples.variantsOf(api, Advertised.highest(samples.of(api)))) {
          ApiMessage response = wire.quietly(request);
          if (response instanceof DescribeDelegationTokenResponseData tokens) {
            tokens.tokens().removeIf(token -> token.principalName().equals(OUTSIDER));
          }
          seen.add(MEASURED.matcher(response.toString()).replaceAll(""));
        }
      }
    }
    return seen;
  }
}

package dev.embeddedbroker.mutation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Exchanger;
import dev.embeddedbroker.Frames;
import dev.embeddedbroker.RawClient;
import dev.embeddedbroker.SaslMechanism;
import dev.embeddedbroker.internal.api.ApiTable;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.log.CleanupPolicy;
import dev.embeddedbroker.internal.loop.Socketless;
import dev.embeddedbroker.internal.protocol.ErrorScanner;
import dev.embeddedbroker.internal.protocol.LongMessages;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Sends spoiled requests of every API and version. {@code -Dmutation.rounds} sets how many brokers
 * are tried, and {@code -Dmutation.seed} the seed of the first.
 */
class MutationTest {
  private static final long FIRST_SEED = Long.getLong("mutation.seed", 0);
  private static final int ROUNDS = Integer.getInteger("mutation.rounds", 60);
  private static final int MUTANTS_IN_A_ROUND = 60;
  // Node 0 then coordinates and leads all that the world holds.
  private static final int NODES = 1;
  private static final Map<String, String> WITH_ACLS_AND_TOKENS =
      Map.of(
          "authorizer.class.name",
          "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
          "super.users",
          Socketless.PRINCIPAL,
          "delegation.token.secret.key",
          "secret");

  private final List<ApiTable.Row> apis = List.copyOf(new Socketless(NODES, Map.of()).apis());
  private final ByteBuffer scratch = ByteBuffer.allocate(16 << 20);
  private final Set<Api> servedWithoutError = EnumSet.noneOf(Api.class);

  @Test
  void everySensibleRequestCanBeDecoded() {
    Socketless broker = new Socketless(NODES, Map.of());
    Mutants mutants = new Mutants(new Random(FIRST_SEED), new World(on(broker), NODES), scratch);
    for (ApiTable.Row row : apis) {
      for (int version = row.versions().min(); version <= row.versions().max(); version++) {
        Socketless.Link link = broker.connect(0);
        link.send(mutants.sensible(row.api(), version));
        assertThat(link.isOpen()).as("%s version %d", row.api(), version).isTrue();
      }
    }
  }

  @Test
  void noMutantRaisesABugNowOrWhenTimersRun() {
    Map<String, AssertionError> bugsByPlace = new LinkedHashMap<>();
    for (long seed = FIRST_SEED; seed < FIRST_SEED + ROUNDS; seed++) {
      try {
        round(new Random(seed * 0x9E3779B97F4A7C15L));
      } catch (RuntimeException | Error bug) {
        List<StackTraceElement> place =
            Stream.of(bug.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("dev."))
                .limit(3)
                .toList();
        bugsByPlace.putIfAbsent(
            place.toString(),
            new AssertionError(
                "-Dmutation.seed="
                    + seed
                    + ": "
                    + LongMessages.clip(bug.toString())
                    + " at "
                    + place,
                bug));
      }
    }
    org.junit.jupiter.api.Assertions.assertAll(
        bugsByPlace.values().stream()
            .map(
                bug ->
                    () -> {
                      throw bug;
                    }));
    assertThat(servedWithoutError)
        .contains(
            Api.PRODUCE,
            Api.FETCH,
            Api.JOIN_GROUP,
            Api.SYNC_GROUP,
            Api.OFFSET_COMMIT,
            Api.END_TXN,
            Api.TXN_OFFSET_COMMIT,
            Api.CONSUMER_GROUP_HEARTBEAT,
            Api.SHARE_ACKNOWLEDGE,
            Api.STREAMS_GROUP_HEARTBEAT,
            Api.CREATE_ACLS,
            Api.INCREMENTAL_ALTER_CONFIGS);
  }

  @Test
  void overSocketsOnlyTheSendersConnectionEnds() {
    for (long seed = FIRST_SEED; seed < FIRST_SEED + 10; seed++) {
      Random random = new Random(seed);
      try (Broker broker = Broker.builder().start();
          RawClient bystander = new RawClient(broker)) {
        Mutants mutants = new Mutants(random, new World(bystander, NODES), scratch);
        for (ApiTable.Row row : apis) {
          byte[] bytes = RawClient.withLength(mutants.next(row.api(), anyVersion(row, random)));
          try (RawClient sender = new RawClient(broker)) {
            sender.write(random.nextInt(5) == 0 ? Bytes.spoil(bytes, random) : bytes);
            sender.finish();
          }
        }
        World.assertEarlierRecordsAreWhole(bystander);
      } catch (RuntimeException | AssertionError bug) {
        throw new AssertionError("-Dmutation.seed=" + seed, bug);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(
      value = SaslMechanism.class,
      names = {"PLAIN", "SCRAM_SHA_256", "OAUTHBEARER"})
  void spoiledLoginEndsOnlyItsConnection(SaslMechanism mechanism) {
    Random random = new Random(FIRST_SEED);
    try (Broker broker = Broker.builder().sasl(mechanism).user("ann", "secret").start();
        RawClient bystander = new RawClient(broker)) {
      for (int i = 0; i < ROUNDS / 3; i++) {
        try (RawClient sender = new RawClient(broker)) {
          int version = random.nextInt(2);
          sender.call(
              new SaslHandshakeRequestData().setMechanism(mechanism.name().replace('_', '-')),
              version);
          for (String message : login(mechanism, random)) {
            byte[] bytes = message.getBytes(StandardCharsets.UTF_8);
            bytes = random.nextBoolean() ? Bytes.spoil(bytes, random) : bytes;
            sender.write(
                RawClient.withLength(
                    version == 0
                        ? bytes
                        : Frames.request(
                            new SaslAuthenticateRequestData().setAuthBytes(bytes), 2)));
          }
          sender.finish();
        }
      }
      assertThat(bystander.isServed()).isTrue();
    }
  }

  private static List<String> login(SaslMechanism mechanism, Random random) {
    String user = List.of("ann", "ann", "", "a=2C".repeat(20_000)).get(random.nextInt(4));
    byte[] claims =
        ("{\"sub\":\"" + user + "\",\"exp\":1e99,\"scope\":[\"\\u0041\",{}]}")
            .getBytes(StandardCharsets.UTF_8);
    String token =
        "eyJhbGciOiJub25lIn0."
            + Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(random.nextBoolean() ? Bytes.spoil(claims, random) : claims)
            + ".";
    return switch (mechanism) {
      case PLAIN -> List.of("\0" + user + "\0secret");
      case OAUTHBEARER -> List.of("n,,\1auth=Bearer " + token + "\1\1", "\1");
      default ->
          List.of(
              "n,,n=" + user + ",r=nonce" + ",a=b".repeat(random.nextInt(2) * 20_000),
              "c=biws,r=nonce,p=AAAA");
    };
  }

  private void round(Random random) {
    Socketless broker =
        new Socketless(NODES, random.nextBoolean() ? WITH_ACLS_AND_TOKENS : Map.of());
    Mutants mutants = new Mutants(random, new World(on(broker), NODES), scratch);
    // A few APIs at a time, so that one mutant meets what another has left behind.
    List<ApiTable.Row> chosen =
        random.ints(2 + random.nextInt(20), 0, apis.size()).mapToObj(apis::get).toList();
    for (int i = 0; i < MUTANTS_IN_A_ROUND; i++) {
      ApiTable.Row row = chosen.get(random.nextInt(chosen.size()));
      int version = anyVersion(row, random);
      byte[] frame = mutants.next(row.api(), version);
      Socketless.Link link = broker.connect(0);
      link.send(frame);
      boolean sameApi =
          frame.length > 4 && ByteBuffer.wrap(frame).getInt() == (row.api().key() << 16 | version);
      if (link.answer() != null
          && sameApi
          && ErrorScanner.errorsIn(Frames.response(link.answer(), row.api().key(), version))
              .isEmpty()) {
        servedWithoutError.add(row.api());
      }
      switch (random.nextInt(40)) {
        case 0 -> broker.pass(random.nextInt(20_000));
        case 1 -> broker.jump(random.nextInt(100_000));
        case 2 -> {
          broker.stopNode(0);
          broker.startNode(0);
        }
        default -> {
          if (random.nextBoolean()) {
            link.close();
          }
        }
      }
    }
    useWhatIsLeft(broker);
    broker.jump(Duration.ofDays(30).toMillis());
    World.assertEarlierRecordsAreWhole(on(broker));
  }

  /** Does what a test's own calls would do with the state that mutants have made. */
  private static void useWhatIsLeft(Socketless broker) {
    Domain domain = broker.domain();
    domain.groups().all().forEach(GroupState::members);
    broker.report();
    for (ClusterTopic topic : domain.cluster().topics()) {
      for (Partition partition : topic.partitions()) {
        if (partition.hasLog()) {
          partition
              .log()
              .batchesFrom(0)
              .forEach(
                  batch ->
                      batch.forEachRecord(
                          record -> Stream.of(record.headers()).forEach(header -> header.value())));
          if (CleanupPolicy.COMPACT.appliesTo(topic.config())) {
            partition.log().compactor().compact(topic.config(), domain.time().now());
          }
        }
      }
    }
  }

  private static int anyVersion(ApiTable.Row row, Random random) {
    return random.nextInt(row.versions().min(), row.versions().max() + 1);
  }

  private static Exchanger on(Socketless broker) {
    Socketless.Link link = broker.connect(0);
    return frame -> {
      link.send(frame);
      return link.answer();
    };
  }
}

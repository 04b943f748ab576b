package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a principal with no ACLs is told, by every version of every advertised API. */
class DeniedWireTest {
  /** These ask for no ACL, and have cases of their own. */
  private static final Set<Api> OPEN =
      Set.of(
          Api.API_VERSIONS, Api.SASL_HANDSHAKE, Api.SASL_AUTHENTICATE, Api.CREATE_DELEGATION_TOKEN);

  static List<Integer> versionsOf(Api api) {
    var range = Advertised.EMBEDDED.find(api.key());
    return range == null
        ? List.of()
        : IntStream.rangeClosed(
                Math.max(
                    range.minVersion(),
                    ApiMessageType.fromApiKey(api.key()).lowestSupportedVersion()),
                range.maxVersion())
            .boxed()
            .toList();
  }

  static Stream<Api> apis() {
    return Stream.of(Api.values()).filter(api -> !OPEN.contains(api) && !versionsOf(api).isEmpty());
  }

  @ParameterizedTest
  @MethodSource("apis")
  void withNoAcls(Api api) {
    compare(
        api,
        (wire, samples) -> {
          Link outsider = SecuredBrokers.connectAs(wire, wire.name("outsider"));
          versionsOf(api).forEach(version -> outsider.call(samples.of(api), version));
        });
  }

  @WireCase(
      value = Api.DESCRIBE_ACLS,
      from = 3,
      on = SecuredBrokers.class,
      shows = "*.errorMessage")
  void withNoAclsOnTheCluster(Wire wire) {
    SecuredBrokers.connectAs(wire, wire.name("outsider"))
        .call(new Samples(wire.createTopic("orders", 1), "", "").of(Api.DESCRIBE_ACLS));
  }

  /** The group and the transactional id are allowed, so the answer is that for the topic. */
  @ParameterizedTest
  @EnumSource(
      names = {
        "PRODUCE",
        "OFFSET_COMMIT",
        "OFFSET_FETCH",
        "OFFSET_DELETE",
        "TXN_OFFSET_COMMIT",
        "ADD_PARTITIONS_TO_TXN",
        "CONSUMER_GROUP_HEARTBEAT"
      })
  void withNoAclsOnTheTopic(Api api) {
    compare(
        api,
        (wire, samples) -> {
          String user = wire.name("user");
          wire.quietly(samples.put("", "memberId").of(Api.OFFSET_COMMIT));
          AclWireTest.create(
              wire,
              user,
              AclWireTest.allow(user, ResourceType.GROUP, wire.name("group"), AclOperation.ALL),
              AclWireTest.allow(
                  user, ResourceType.TRANSACTIONAL_ID, wire.name("payments"), AclOperation.ALL));
          Link link = SecuredBrokers.connectAs(wire, user);
          versionsOf(api)
              .forEach(version -> link.call(samples.put("member", "memberId").of(api), version));
        });
  }

  /** One who may describe a topic is told more about it than one who may not. */
  @ParameterizedTest
  @EnumSource(
      names = {
        "METADATA",
        "FETCH",
        "LIST_OFFSETS",
        "DELETE_TOPICS",
        "DELETE_RECORDS",
        "CREATE_PARTITIONS",
        "DESCRIBE_CONFIGS",
        "DESCRIBE_TOPIC_PARTITIONS",
        "DESCRIBE_PRODUCERS"
      })
  void allowedOnlyToDescribeTheTopic(Api api) {
    compare(
        api,
        (wire, samples) -> {
          String user = wire.name("user");
          AclWireTest.create(
              wire,
              user,
              AclWireTest.allow(
                  user, ResourceType.TOPIC, wire.name("orders"), AclOperation.DESCRIBE));
          Link link = SecuredBrokers.connectAs(wire, user);
          versionsOf(api).forEach(version -> link.call(samples.of(api), version));
        });
  }

  private static void compare(Api api, BiConsumer<Wire, Samples> script) {
    List<Integer> versions = versionsOf(api);
    Comparison.on(SecuredBrokers.class)
        .run(
            api,
            versions.get(versions.size() - 1),
            wire ->
                script.accept(
                    wire,
                    new Samples(
                        wire.createTopic("orders", 1),
                        wire.group("group"),
                        wire.transactionalId("payments"))))
        .mismatch()
        .ifPresent(
            mismatch -> {
              throw new AssertionError(
                  api + "\n" + mismatch.summary() + mismatch.detail(), mismatch.cause());
            });
  }
}

package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsRequestData.AclCreation;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteAclsRequestData.DeleteAclsFilter;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.message.DescribeAclsResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourceType;

/** The ACL APIs, and what the authorizer makes of the ACLs. */
class AclWireTest {
  private static final byte UNKNOWN = 0;
  private static final byte ANY = 1;
  private static final byte NONSENSE = 99;
  private static final byte PREFIXED = PatternType.PREFIXED.code();
  private static final byte DENY = AclPermissionType.DENY.code();

  @WireCase(value = Api.CREATE_ACLS, on = SecuredBrokers.class)
  void createsTheValidOnesOfARequest(Wire wire) {
    String user = wire.name("user");
    Supplier<AclCreation> good =
        () -> allow(user, ResourceType.TOPIC, wire.name("t"), AclOperation.READ);
    wire.call(
        creating(
            good.get(),
            good.get(),
            good.get().setHost("10.0.0.0/8"),
            good.get().setHost("::1/128"),
            good.get().setResourceName(""),
            good.get().setResourceType(ResourceType.CLUSTER.code()),
            good.get().setPrincipal("nocolon"),
            good.get().setHost(""),
            good.get().setHost("10.0.0.0/40"),
            good.get().setHost("a/b"),
            good.get().setResourceType(NONSENSE),
            good.get().setResourcePatternType(NONSENSE),
            good.get().setOperation(NONSENSE),
            good.get().setPermissionType(NONSENSE)));
    wire.call(creating(good.get(), good.get().setOperation(ANY)));
    wire.call(creating(good.get().setResourcePatternType(PatternType.MATCH.code())));
    wire.call(creating());
    wire.call(
        creating(
            Stream.of(
                    "10.0.0.300/8",
                    "10.0.0.1/",
                    "10.0.0/8",
                    "::1/129",
                    "::1/x",
                    "::zz/8",
                    "::ffff:10.0.0.1/100")
                .map(host -> good.get().setHost(host))
                .toArray(AclCreation[]::new)));
    wire.eventually(describing(user), (DescribeAclsResponseData found) -> count(found) == 3);
    wire.link().send(creating(good.get().setOperation(UNKNOWN))).expectClosed();
  }

  @WireCase(value = Api.DESCRIBE_ACLS, on = SecuredBrokers.class)
  void describesByEachPartOfAFilter(Wire wire) {
    String user = createAssorted(wire);
    wire.call(describing(user));
    for (byte pattern : new byte[] {1, 2, 3, 4, NONSENSE}) {
      wire.call(describing(user).setPatternTypeFilter(pattern));
      wire.call(
          describing(user)
              .setPatternTypeFilter(pattern)
              .setResourceNameFilter(wire.name("orders")));
    }
    wire.call(describing(user).setResourceTypeFilter(ResourceType.GROUP.code()));
    wire.call(describing(user).setOperation(AclOperation.READ.code()));
    wire.call(describing(user).setOperation(AclOperation.DESCRIBE.code()));
    wire.call(describing(user).setPermissionType(DENY));
    wire.call(describing(user).setHostFilter("10.0.0.1"));
    wire.link().send(describing(user).setOperation(UNKNOWN)).expectClosed();
  }

  @WireCase(value = Api.DELETE_ACLS, on = SecuredBrokers.class)
  void deletesWhatEachFilterMatches(Wire wire) {
    String user = createAssorted(wire);
    wire.call(
        deleting(
            filter(user)
                .setPatternTypeFilter(PatternType.MATCH.code())
                .setResourceNameFilter(wire.name("orders"))
                .setResourceTypeFilter(ResourceType.TOPIC.code()),
            filter(user).setPermissionType(DENY),
            filter(wire.name("nobody")),
            filter(user).setResourceTypeFilter(NONSENSE),
            filter(user).setOperation(NONSENSE)));
    wire.eventually(describing(user), (DescribeAclsResponseData found) -> count(found) == 1);
    wire.link().send(deleting(filter(user).setOperation(UNKNOWN))).expectClosed();
  }

  @WireCase(value = Api.METADATA, from = 12, to = 12, on = SecuredBrokers.class)
  void decidesByOperationPatternHostAndDenial(Wire wire) {
    String user = wire.name("user");
    Map<String, Function<String, List<AclCreation>>> cases = new TreeMap<>();
    for (AclOperation operation :
        List.of(
            AclOperation.ALL,
            AclOperation.READ,
            AclOperation.WRITE,
            AclOperation.CREATE,
            AclOperation.DELETE,
            AclOperation.ALTER,
            AclOperation.DESCRIBE,
            AclOperation.ALTER_CONFIGS)) {
      cases.put("allow" + operation.code(), topic -> List.of(onTopic(user, topic, operation)));
      cases.put(
          "deny" + operation.code(),
          topic ->
              List.of(
                  onTopic(user, topic, AclOperation.ALL),
                  onTopic(user, topic, operation).setPermissionType(DENY)));
    }
    cases.put(
        "implied",
        topic ->
            List.of(
                onTopic(user, topic, AclOperation.DESCRIBE),
                onTopic(user, topic, AclOperation.ALTER_CONFIGS)));
    cases.put(
        "prefix1",
        topic ->
            List.of(
                onTopic(user, wire.name("prefix"), AclOperation.READ)
                    .setResourcePatternType(PREFIXED)));
    cases.put(
        "prefix2",
        topic ->
            List.of(
                onTopic(user, topic, AclOperation.ALL),
                onTopic(user, topic, AclOperation.READ)
                    .setResourcePatternType(PREFIXED)
                    .setPermissionType(DENY)));
    for (String host :
        List.of(
            "127.0.0.1",
            "10.0.0.1",
            "127.0.0.0/8",
            "127.0.0.2/31",
            "127.0.0.3/30",
            "0.0.0.0/0",
            "10.0.0.0/8",
            "::/0",
            "localhost")) {
      cases.put(
          "host" + cases.size(),
          topic -> List.of(onTopic(user, topic, AclOperation.READ).setHost(host)));
    }
    create(
        wire,
        user,
        cases.entrySet().stream()
            .flatMap(each -> each.getValue().apply(wire.name(each.getKey())).stream())
            .toArray(AclCreation[]::new));
    var request =
        new MetadataRequestData()
            .setAllowAutoTopicCreation(false)
            .setIncludeTopicAuthorizedOperations(true);
    cases
        .keySet()
        .forEach(
            label ->
                request
                    .topics()
                    .add(
                        new MetadataRequestData.MetadataRequestTopic()
                            .setName(wire.createTopic(label, 1).name())));
    SecuredBrokers.connectAs(wire, user).call(request);
  }

  @WireCase(value = Api.INIT_PRODUCER_ID, from = 4, to = 4, on = SecuredBrokers.class)
  void anIdempotentProducerNeedsATopicThatNoDenialCovers(Wire wire) {
    String topic = wire.name("orders");
    for (byte granted : new byte[] {3, PREFIXED}) {
      for (byte denied : new byte[] {3, PREFIXED}) {
        String user = wire.name("user" + granted + denied);
        create(
            wire,
            user,
            onTopic(user, topic, AclOperation.WRITE).setResourcePatternType(granted),
            onTopic(user, topic, AclOperation.ALL)
                .setResourcePatternType(denied)
                .setPermissionType(DENY));
        SecuredBrokers.connectAs(wire, user)
            .eventually(
                new InitProducerIdRequestData().setTransactionalId(null),
                (InitProducerIdResponseData response) ->
                    response.errorCode() != Errors.COORDINATOR_LOAD_IN_PROGRESS.code());
      }
    }
  }

  @WireCase(Api.CREATE_ACLS)
  void createWithNoAuthorizer(Wire wire) {
    wire.call(creating(onTopic("alice", "orders", AclOperation.READ)));
  }

  @WireCase(Api.DESCRIBE_ACLS)
  void describeWithNoAuthorizer(Wire wire) {
    wire.call(describing("alice"));
  }

  @WireCase(Api.DELETE_ACLS)
  void deleteWithNoAuthorizer(Wire wire) {
    wire.call(deleting(filter("alice")));
  }

  static AclCreation allow(String user, ResourceType type, String name, AclOperation operation) {
    return new AclCreation()
        .setPrincipal("User:" + user)
        .setResourceType(type.code())
        .setResourceName(name)
        .setHost("*")
        .setOperation(operation.code())
        .setPermissionType(AclPermissionType.ALLOW.code());
  }

  /** Creates all of a user's ACLs, uncompared, and waits until they are in force. */
  static void create(Wire wire, String user, AclCreation... acls) {
    wire.quietly(creating(acls));
    wire.settle(
        describing(user),
        (DescribeAclsResponseData found) -> count(found) == Stream.of(acls).distinct().count());
  }

  private static AclCreation onTopic(String user, String topic, AclOperation operation) {
    return allow(user, ResourceType.TOPIC, topic, operation);
  }

  private static String createAssorted(Wire wire) {
    String user = wire.name("user");
    create(
        wire,
        user,
        onTopic(user, wire.name("orders"), AclOperation.READ),
        onTopic(user, wire.name("orders"), AclOperation.WRITE)
            .setHost("10.0.0.1")
            .setPermissionType(DENY),
        onTopic(user, wire.name("ord"), AclOperation.ALL).setResourcePatternType(PREFIXED),
        onTopic(user, "*", AclOperation.DESCRIBE),
        allow(user, ResourceType.GROUP, wire.name("orders"), AclOperation.READ));
    return user;
  }

  private static long count(DescribeAclsResponseData found) {
    return found.resources().stream().mapToLong(resource -> resource.acls().size()).sum();
  }

  private static CreateAclsRequestData creating(AclCreation... acls) {
    return new CreateAclsRequestData().setCreations(List.of(acls));
  }

  private static DescribeAclsRequestData describing(String user) {
    return new DescribeAclsRequestData()
        .setPrincipalFilter("User:" + user)
        .setResourceNameFilter(null)
        .setHostFilter(null)
        .setResourceTypeFilter(ANY)
        .setPatternTypeFilter(ANY)
        .setOperation(ANY)
        .setPermissionType(ANY);
  }

  private static DeleteAclsRequestData deleting(DeleteAclsFilter... filters) {
    return new DeleteAclsRequestData().setFilters(List.of(filters));
  }

  private static DeleteAclsFilter filter(String user) {
    return new DeleteAclsFilter()
        .setPrincipalFilter("User:" + user)
        .setResourceNameFilter(null)
        .setHostFilter(null)
        .setResourceTypeFilter(ANY)
        .setPatternTypeFilter(ANY)
        .setOperation(ANY)
        .setPermissionType(ANY);
  }
}

package dev.embeddedbroker.compat.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Api;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.resource.ResourceType;

class MetadataWireTest {
  @WireCase(Api.METADATA)
  void describesTopics(Wire wire) {
    String orders = wire.createTopic("orders", 2).name();
    MetadataResponseData response =
        wire.call(byName(orders, orders, "bad name", "", "..", "x".repeat(250)));
    assertThat(response.controllerId()).isEqualTo(wire.version() == 0 ? -1 : 0);
    wire.call(
        byName(orders, "bad name")
            .setIncludeClusterAuthorizedOperations(true)
            .setIncludeTopicAuthorizedOperations(true));
    // No topics means all of them in version 0, and none later.
    wire.callForOwnEntries(byName());
    if (wire.version() > 0) {
      wire.callForOwnEntries(byName().setTopics(null).setIncludeTopicAuthorizedOperations(true));
    }
  }

  @WireCase(value = Api.METADATA, from = 4)
  void unknownTopicIsNotCreatedUnlessAsked(Wire wire) {
    wire.call(byName(wire.name("none")));
    wire.call(byName(wire.name("none")).setIncludeTopicAuthorizedOperations(true));
  }

  @WireCase(Api.METADATA)
  void createsATopicOnFirstUse(Wire wire) {
    MetadataRequestData request =
        byName(wire.name("new"), "bad name").setAllowAutoTopicCreation(true);
    wire.quietly(request);
    wire.awaitTopic(wire.name("new"), 1);
    wire.call(request);
  }

  @WireCase(value = Api.METADATA, from = 13, on = Brokers.KafkaDefaults.class)
  void firstUseIsAnsweredBeforeTheTopicExists(Wire wire) {
    wire.call(
        byName(wire.name("new"))
            .setAllowAutoTopicCreation(true)
            .setIncludeTopicAuthorizedOperations(true));
    wire.awaitTopic(wire.name("new"), 1);
  }

  @WireCase(value = Api.METADATA, from = 13)
  void topicThatCannotBeCreatedStaysUnknown(Wire wire) {
    wire.createTopic("a.b", 1);
    wire.call(byName(wire.name("a_b")).setAllowAutoTopicCreation(true));
    wire.call(byName("__cluster_metadata").setAllowAutoTopicCreation(true));
  }

  @WireCase(value = Api.METADATA, from = 10)
  void findsTopicsById(Wire wire) {
    TestTopic orders = wire.createTopic("orders", 1);
    var known = new MetadataRequestTopic().setName(null).setTopicId(orders.id());
    var unknown = new MetadataRequestTopic().setName(null).setTopicId(Uuid.randomUuid());
    var named = new MetadataRequestTopic().setName(orders.name());
    wire.call(of(known, known, unknown).setIncludeTopicAuthorizedOperations(true));
    wire.call(of(unknown, named));
    wire.call(of(known.duplicate().setName("another")));
    wire.call(of(new MetadataRequestTopic().setName(null)));
    wire.call(of(new MetadataRequestTopic().setName(null), named).setAllowAutoTopicCreation(true));
  }

  @WireCase(Api.METADATA)
  void marksInternalTopics(Wire wire) {
    wire.group("g");
    wire.call(byName("__consumer_offsets"));
  }

  @WireCase(value = Api.METADATA, from = 10, on = SecuredBrokers.class)
  void creationOnFirstUseNeedsCreateOnTheTopicOrTheCluster(Wire wire) {
    TestTopic hidden = wire.createTopic("hidden", 1);
    String user = wire.name("user");
    String operator = wire.name("operator");
    AclWireTest.create(
        wire,
        user,
        AclWireTest.allow(user, ResourceType.TOPIC, wire.name("seen"), AclOperation.DESCRIBE),
        AclWireTest.allow(user, ResourceType.TOPIC, wire.name("own"), AclOperation.ALL),
        AclWireTest.allow(user, ResourceType.TOPIC, wire.name("blind"), AclOperation.CREATE));
    AclWireTest.create(
        wire,
        operator,
        AclWireTest.allow(operator, ResourceType.TOPIC, wire.name("seen"), AclOperation.DESCRIBE),
        AclWireTest.allow(operator, ResourceType.CLUSTER, "kafka-cluster", AclOperation.CREATE));
    MetadataRequestData request =
        byName(wire.name("seen"), wire.name("own"), wire.name("blind"), hidden.name(), "bad name")
            .setAllowAutoTopicCreation(true)
            .setIncludeTopicAuthorizedOperations(true)
            .setIncludeClusterAuthorizedOperations(true);
    for (String who : List.of(user, operator)) {
      Link link = SecuredBrokers.connectAs(wire, who);
      link.quietly(request);
      wire.awaitTopic(wire.name(who.equals(user) ? "own" : "seen"), 1);
      link.call(request);
      link.call(of(new MetadataRequestTopic().setName(null).setTopicId(hidden.id())));
      link.call(byName().setTopics(null));
    }
  }

  static MetadataRequestData byName(String... names) {
    return of(
        Stream.of(names)
            .map(name -> new MetadataRequestTopic().setName(name))
            .toArray(MetadataRequestTopic[]::new));
  }

  private static MetadataRequestData of(MetadataRequestTopic... topics) {
    return new MetadataRequestData().setAllowAutoTopicCreation(false).setTopics(List.of(topics));
  }
}

package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.StreamsScript.joined;
import static dev.embeddedbroker.compat.wire.StreamsScript.pair;
import static dev.embeddedbroker.compat.wire.StreamsScript.reading;

import dev.embeddedbroker.Api;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.CopartitionGroup;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.Subtopology;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData;
import org.apache.kafka.common.message.StreamsGroupTopologyDescriptionUpdateRequestData;
import org.apache.kafka.common.resource.ResourceType;

/** What a streams group makes of a topology and the topics that it names. */
class StreamsTopologyWireTest {
  @WireCase(Api.STREAMS_GROUP_HEARTBEAT)
  void invalidTopologiesLeaveNoGroup(Wire wire) {
    var s = new StreamsScript(wire, 2);
    var store = s.internal("store", 0);
    List<List<Subtopology>> topologies =
        List.of(
            List.of(reading("0", "__consumer_offsets", "__transaction_state", "a b")),
            List.of(reading("0", "a b", "")),
            List.of(reading("0").setSourceTopicRegex(List.of("o.*"))),
            List.of(
                reading("0", s.orders).setStateChangelogTopics(List.of(s.internal("store", 2)))),
            List.of(reading("0")),
            List.of(s.rereading("0", s.internal("unwritten", 0))),
            List.of(
                s.rereading("0", s.internal("loop", 0)).setRepartitionSinkTopics(s.names("loop"))),
            List.of(reading("0", s.orders), reading("0", s.orders)),
            List.of(reading("0", s.orders).setStateChangelogTopics(List.of(store, store))),
            List.of(
                reading("0", s.orders)
                    .setStateChangelogTopics(
                        List.of(
                            store
                                .duplicate()
                                .setTopicConfigs(List.of(pair("k", "1"), pair("k", "2")))))),
            List.of(
                reading("0", s.orders)
                    .setCopartitionGroups(
                        List.of(new CopartitionGroup().setSourceTopics(List.of((short) 1))))),
            List.of(
                reading("0", s.orders)
                    .setCopartitionGroups(
                        List.of(
                            new CopartitionGroup()
                                .setRepartitionSourceTopics(List.of((short) -1))))));
    topologies.forEach(
        topology -> wire.call(s.joinWith("a", topology.toArray(Subtopology[]::new))));
    s.describe();
    wire.call(s.joinWith("a"));
    s.describe();
  }

  @WireCase(Api.STREAMS_GROUP_HEARTBEAT)
  void internalTopicsGetDerivedPartitionCounts(Wire wire) {
    var s = new StreamsScript(wire, 2);
    String customers = s.createTopic("customers", 3);
    var store =
        s.internal("store", 0)
            .setReplicationFactor((short) 1)
            .setTopicConfigs(List.of(pair("cleanup.policy", "compact")));
    s.topology =
        List.of(
            reading("0", s.orders).setRepartitionSinkTopics(s.names("joined", "plain", "fixed")),
            joined(s.rereading("1", s.internal("joined", 0)).setSourceTopics(List.of(customers)))
                .setStateChangelogTopics(List.of(store)),
            s.rereading("2", s.internal("plain", 0), s.internal("fixed", 4)));
    var a = s.new Client(s.join("a"));
    s.describe();
    Map.of("joined", 3, "store", 3, "plain", 2, "fixed", 4)
        .forEach(
            (label, count) -> s.awaitTopic(wire.awaitTopic(wire.name(label), count).name(), count));
    s.describe();
    a.acknowledge();
    s.describe();
    wire.call(
        new DescribeConfigsRequestData()
            .setResources(
                List.of(
                    new DescribeConfigsRequestData.DescribeConfigsResource()
                        .setResourceType(ConfigResource.Type.TOPIC.id())
                        .setResourceName(store.name())
                        .setConfigurationKeys(List.of("cleanup.policy")))));
  }

  @WireCase(Api.STREAMS_GROUP_HEARTBEAT)
  void sourceTopicsComeGrowAndGo(Wire wire) {
    var s = new StreamsScript(wire, 1);
    wire.call(
        s.joinWith("a", reading("0", s.names("e", "d", "c", "b", "a").toArray(String[]::new)))
            .setGroupId(wire.group("other")));
    s.topology = List.of(reading("0", s.orders, wire.name("late")));
    var a = s.new Client(s.join("a"));
    s.describe();
    String late = s.createTopic("late", 2);
    a.acknowledge();
    var grow = new CreatePartitionsRequestData().setTimeoutMs(60_000);
    grow.topics()
        .add(
            new CreatePartitionsRequestData.CreatePartitionsTopic()
                .setName(late)
                .setCount(3)
                .setAssignments(null));
    wire.quietly(grow);
    s.awaitTopic(late, 3);
    s.describe();
    a.acknowledge();
    wire.quietly(
        new DeleteTopicsRequestData()
            .setTimeoutMs(60_000)
            .setTopics(List.of(new DeleteTopicsRequestData.DeleteTopicState().setName(late))));
    s.awaitTopic(late, 0);
    a.acknowledge();
    s.describe();
    a.acknowledge();
    s.describe();
  }

  @WireCase(Api.STREAMS_GROUP_HEARTBEAT)
  void topicsThatDoNotFitTogether(Wire wire) {
    var s = new StreamsScript(wire, 2);
    String wide = s.createTopic("wide", 3);
    Subtopology writer = reading("0", s.orders).setRepartitionSinkTopics(s.names("left", "right"));
    List<List<Subtopology>> topologies =
        List.of(
            List.of(joined(reading("0", s.orders, wide))),
            List.of(reading("0", s.orders).setStateChangelogTopics(List.of(s.internal("wide", 0)))),
            List.of(
                writer,
                joined(s.rereading("1", s.internal("left", 5)).setSourceTopics(List.of(wide)))),
            List.of(
                writer, joined(s.rereading("1", s.internal("left", 5), s.internal("right", 4)))));
    for (int i = 0; i < topologies.size(); i++) {
      String group = s.neighbour();
      wire.call(s.joinWith("a", topologies.get(i).toArray(Subtopology[]::new)).setGroupId(group));
      wire.call(s.describeRequest().setGroupIds(List.of(group)));
    }
  }

  @WireCase(Api.STREAMS_GROUP_HEARTBEAT)
  void anInternalTopicThatCannotBeCreated(Wire wire) {
    var s = new StreamsScript(wire, 1);
    s.topology
        .get(0)
        .setStateChangelogTopics(List.of(s.internal("store", 0).setReplicationFactor((short) 3)));
    wire.eventually(
        s.join("a"),
        (StreamsGroupHeartbeatResponseData r) ->
            r.status().get(0).statusDetail().contains("Creation failed"));
    s.describe();
  }

  @WireCase(Api.STREAMS_GROUP_HEARTBEAT)
  void theFirstTopologyStays(Wire wire) {
    var s = new StreamsScript(wire, 2);
    wire.call(atEpoch(s.join("a"), 1));
    wire.call(atEpoch(s.join("b"), 2));
    wire.call(atEpoch(s.joinWith("b", reading("other", s.orders)), 1));
    wire.call(s.joinWith("b", reading("other", s.orders)));
    s.describe();
    wire.call(s.beat("a", -1));
    wire.call(s.beat("b", -1));
    wire.call(atEpoch(s.join("c"), 2));
  }

  @WireCase(value = Api.STREAMS_GROUP_HEARTBEAT, on = SecuredBrokers.class)
  void topicsAreDescribedAndCreatedInTheMembersName(Wire wire) {
    var s = new StreamsScript(wire, 1);
    s.topology.get(0).setStateChangelogTopics(List.of(s.internal("store", 0)));
    String user = wire.name("user");
    AclWireTest.create(
        wire,
        user,
        AclWireTest.allow(user, ResourceType.GROUP, s.group, AclOperation.READ),
        AclWireTest.allow(user, ResourceType.TOPIC, s.orders, AclOperation.READ));
    String trusted = wire.name("trusted");
    AclWireTest.create(
        wire,
        trusted,
        AclWireTest.allow(trusted, ResourceType.GROUP, s.group, AclOperation.READ),
        AclWireTest.allow(trusted, ResourceType.TOPIC, s.orders, AclOperation.READ),
        AclWireTest.allow(trusted, ResourceType.TOPIC, wire.name("store"), AclOperation.WRITE));
    String owner = wire.name("owner");
    AclWireTest.create(
        wire,
        owner,
        AclWireTest.allow(owner, ResourceType.GROUP, s.group, AclOperation.READ),
        AclWireTest.allow(owner, ResourceType.TOPIC, s.orders, AclOperation.READ),
        AclWireTest.allow(owner, ResourceType.TOPIC, wire.name("store"), AclOperation.ALL));
    for (String name : List.of(user, trusted, user, owner)) {
      Link link = SecuredBrokers.connectAs(wire, name);
      link.call(s.join("a"));
      link.call(s.describeRequest().setIncludeAuthorizedOperations(true));
    }
    wire.awaitTopic(wire.name("store"), 1);
  }

  @WireCase(Api.STREAMS_GROUP_TOPOLOGY_DESCRIPTION_UPDATE)
  void descriptionsAreNotStored(Wire wire) {
    var s = new StreamsScript(wire, 1);
    wire.call(new StreamsGroupTopologyDescriptionUpdateRequestData());
    wire.call(s.join("a"));
    wire.call(
        new StreamsGroupTopologyDescriptionUpdateRequestData()
            .setGroupId(s.group)
            .setMemberId("a"));
    wire.call(s.describeRequest().setIncludeTopologyDescription(true));
  }

  private static StreamsGroupHeartbeatRequestData atEpoch(
      StreamsGroupHeartbeatRequestData join, int topologyEpoch) {
    join.topology().setEpoch(topologyEpoch);
    return join;
  }
}

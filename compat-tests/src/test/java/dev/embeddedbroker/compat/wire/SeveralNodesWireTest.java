package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.ClassicPeer.commitRequest;
import static dev.embeddedbroker.compat.wire.ClassicPeer.describeRequest;
import static dev.embeddedbroker.compat.wire.ClassicPeer.offsetDeleteRequest;
import static dev.embeddedbroker.compat.wire.ClassicPeer.offsetFetchRequest;

import dev.embeddedbroker.Api;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.ApiMessage;

/** Metadata and coordinators in a cluster. Each case goes through its APIs' versions itself. */
class SeveralNodesWireTest {
  private static final String OFFSETS = "__consumer_offsets";

  @WireCase(value = Api.METADATA, from = 13, on = Brokers.ThreeNodes.class, alone = true)
  void stoppedNodeLeavesOfflineReplicasAndLeaderlessPartitions(Wire wire) {
    TestTopic single = wire.createTopic("single", List.of(List.of(2), List.of(1)));
    TestTopic copied = wire.createTopic("copied", List.of(List.of(2, 1, 0), List.of(0, 2, 1)));
    MetadataRequestData request = MetadataWireTest.byName(single.name(), copied.name());
    atEveryVersion(wire.link(), request);
    if (wire.isReal()) {
      wire.kafka().stopNode(2);
    } else {
      wire.embedded().node(2).stop();
    }
    try {
      wire.settle(request, (MetadataResponseData response) -> response.brokers().size() == 2);
      atEveryVersion(wire.link(), request);
    } finally {
      if (wire.isReal()) {
        wire.kafka().startNode(2);
      } else {
        wire.embedded().node(2).start();
      }
    }
    wire.settle(
        request,
        (MetadataResponseData response) ->
            response.topics().find(copied.name()).partitions().stream()
                .allMatch(partition -> partition.isrNodes().size() == 3));
    wire.call(MetadataWireTest.byName(single.name()));
  }

  @WireCase(value = Api.FIND_COORDINATOR, from = 6, on = Brokers.ThreeNodes.class, alone = true)
  void coordinatorLeadsTheKeysPartition(Wire wire) {
    String[] keys = {wire.group("a"), wire.group("b"), wire.group("c"), "polygenelubricants"};
    // Kafka places the partitions at random, so both sides are given one placement.
    var placement = List.of(List.of(1, 2, 0), List.of(2, 0, 1), List.of(0, 1, 2));
    for (int partition = 0; partition < placement.size(); partition++) {
      wire.quietly(OperationsWireTest.reassign(OFFSETS, partition, placement.get(partition)));
    }
    for (int node = 0; node < 3; node++) {
      wire.connect(node)
          .settle(
              MetadataWireTest.byName(OFFSETS),
              (MetadataResponseData response) ->
                  response.topics().find(OFFSETS).partitions().stream()
                      .allMatch(
                          each ->
                              each.replicaNodes().equals(placement.get(each.partitionIndex()))));
    }
    ThreeNodesWireTest.restoreLeaders(wire);
    wire.call(FindCoordinatorWireTest.find(0, keys));
  }

  @WireCase(value = Api.JOIN_GROUP, from = 9, on = Brokers.ThreeNodes.class)
  void otherNodesAreNotTheCoordinator(Wire wire) {
    String group = wire.name("g");
    int coordinator = wire.awaitGroupCoordinator(group);
    TestTopic topic = wire.createTopic("t", List.of(List.of(0)));
    TestTopic unknown = new TestTopic(wire.name("unknown"), new Uuid(7, 7));
    wire.connect(coordinator).call(commitRequest(group, topic, 0, 1));
    ClassicPeer member = new ClassicPeer(wire, group, "a");
    member.id = "member";
    Link wrong = wire.connect((coordinator + 1) % 3);
    Stream.of(
            member.joinRequest(),
            member.syncRequest(),
            member.heartbeatRequest(),
            member.leaveRequest(),
            member.commitRequest(topic, 0, 2),
            commitRequest(group, unknown, 0, 2),
            offsetFetchRequest(group, topic, unknown),
            offsetDeleteRequest(group, topic, unknown),
            describeRequest(group).setIncludeAuthorizedOperations(true),
            GroupAdminWireTest.delete(group))
        .forEach(request -> atEveryVersion(wrong, request));
    wrong.callForOwnEntries(new ListGroupsRequestData());
  }

  @WireCase(value = Api.METADATA, on = Brokers.ThreeNodes.class)
  void brokerCanForbidCreationOnFirstUse(Wire wire) {
    wire.call(
        MetadataWireTest.byName(wire.name("none"), "bad name").setAllowAutoTopicCreation(true));
  }

  @WireCase(value = Api.JOIN_GROUP, on = Brokers.ThreeNodes.class)
  void fullGroupRefusesNewcomers(Wire wire) {
    String group = wire.name("g");
    wire.defaultNode(wire.awaitGroupCoordinator(group));
    ClassicPeer a = new ClassicPeer(wire, group, "a");
    ClassicPeer b = new ClassicPeer(wire, group, "b");
    ClassicPeer.stable(a, b);
    new ClassicPeer(wire, group, "c").join();
    new ClassicPeer(wire, group, "d").instance("i").join();
    wire.call(a.joinRequest().setMemberId("unknown"));
    // In a rebalance only those who have rejoined count, so a newcomer can take a member's place.
    a.startJoin();
    ClassicPeer e = new ClassicPeer(wire, group, "e");
    e.startJoin();
    b.join();
    wire.call(describeRequest(group));
  }

  private static void atEveryVersion(Link link, ApiMessage request) {
    for (int version = request.lowestSupportedVersion();
        version <= Advertised.highest(request);
        version++) {
      link.call(request, version);
    }
  }
}

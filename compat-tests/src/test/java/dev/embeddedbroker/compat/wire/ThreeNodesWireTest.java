package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.OperationsWireTest.elect;
import static dev.embeddedbroker.compat.wire.OperationsWireTest.produce;
import static dev.embeddedbroker.compat.wire.OperationsWireTest.reassign;
import static dev.embeddedbroker.compat.wire.OperationsWireTest.reassignments;

import dev.embeddedbroker.Api;
import java.util.List;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.ProduceResponseData;

/** One script, because stopping a real node is slow. Node 0 holds Kafka's controller, and stays. */
class ThreeNodesWireTest {
  private static final int PREFERRED = 0;
  private static final int UNCLEAN = 1;

  @WireCase(
      value = Api.ELECT_LEADERS,
      from = 2,
      on = Brokers.ThreeNodes.class,
      alone = true,
      shows = {"METADATA.controllerId", "DESCRIBE_CLUSTER.controllerId"})
  void nodeStopsAndStarts(Wire wire) {
    TestTopic spread =
        wire.createTopic("spread", List.of(List.of(2, 1, 0)), "min.insync.replicas=2");
    TestTopic strict = wire.createTopic("strict", List.of(List.of(0, 2)), "min.insync.replicas=2");
    TestTopic lone = wire.createTopic("lone", List.of(List.of(2)));
    TestTopic moved = wire.createTopic("moved", List.of(List.of(0)));
    askTheWrongNode(wire, spread, lone);

    stop(wire, 2);
    try {
      awaitState(wire, spread, 1, 2, 3);
      awaitState(wire, strict, 0, 1, 2);
      awaitState(wire, lone, -1, 0, 1);
      whileNodeTwoIsDown(wire, spread, strict, lone);
      reassignToTheStoppedNode(wire, moved);
    } finally {
      start(wire, 2);
    }

    awaitState(wire, spread, 1, 3, 3);
    awaitState(wire, strict, 0, 2, 2);
    awaitState(wire, lone, 2, 1, 1);
    awaitState(wire, moved, 2, 2, 2);
    wire.call(reassignments(moved.name()));
    wire.call(produce(strict, -1));
    wire.call(elect(PREFERRED, spread.name(), 0));
    awaitState(wire, spread, 2, 3, 3);
    wire.call(reassign(spread.name(), 0, List.of(0, 2)));
    awaitState(wire, spread, 2, 2, 2);
    restoreLeaders(wire);
  }

  /** Other scripts use this Kafka afterwards, and expect node 2 to lead its share. */
  static void restoreLeaders(Wire wire) {
    for (int node = 0; node < 3; node++) {
      Link link = wire.connect(node);
      link.settle(
          new MetadataRequestData().setTopics(null),
          (MetadataResponseData response) -> {
            link.quietly(new ElectLeadersRequestData().setTopicPartitions(null));
            return response.topics().stream()
                .flatMap(topic -> topic.partitions().stream())
                .allMatch(
                    partition ->
                        partition.leaderId() == partition.replicaNodes().get(0)
                            && partition.isrNodes().size() == partition.replicaNodes().size());
          });
    }
  }

  private static void askTheWrongNode(Wire wire, TestTopic followed, TestTopic notHeld) {
    for (TestTopic topic : List.of(followed, notHeld)) {
      wire.call(produce(topic, -1));
      wire.call(fetch(topic, 0), 16);
    }
    String group = wire.name("group");
    int coordinator = wire.awaitGroupCoordinator(group);
    wire.connect((coordinator + 1) % 3)
        .call(new HeartbeatRequestData().setGroupId(group).setMemberId("member"));
  }

  private static void whileNodeTwoIsDown(
      Wire wire, TestTopic spread, TestTopic strict, TestTopic lone) {
    // Kafka names a controller at random. It is asked until it names the node that we do not.
    int controller = wire.isReal() ? 1 : 0;
    for (boolean withFenced : new boolean[] {false, true}) {
      wire.eventually(
          new DescribeClusterRequestData().setIncludeFencedBrokers(withFenced),
          (DescribeClusterResponseData response) ->
              response.controllerId() == controller
                  && (withFenced || response.brokers().size() == 2));
    }
    wire.eventually(
        MetadataWireTest.byName(lone.name()),
        (MetadataResponseData response) -> response.controllerId() == controller);
    wire.call(produce(spread, -1));
    wire.call(fetch(spread, 0), 16);
    wire.call(produce(lone, -1));
    wire.connect(1)
        .eventually(
            produce(spread, -1),
            (ProduceResponseData response) ->
                response.responses().iterator().next().partitionResponses().get(0).errorCode()
                    == 0);
    wire.call(produce(strict, -1));
    wire.call(produce(strict, 1));
    wire.call(fetch(strict, 0), 16);
    wire.call(elect(PREFERRED, spread.name(), 0));
    wire.call(elect(UNCLEAN, spread.name(), 0));
    wire.call(elect(UNCLEAN, lone.name(), 0));
  }

  private static void reassignToTheStoppedNode(Wire wire, TestTopic moved) {
    wire.call(reassign(moved.name(), 0, List.of(2, 1)).setAllowReplicationFactorChange(false));
    wire.call(reassign(moved.name(), 0, List.of(2)));
    wire.call(reassignments(moved.name()));
    wire.call(reassign(moved.name(), 0, null));
    awaitState(wire, moved, 0, 1, 1);
    wire.call(reassign(moved.name(), 0, List.of(2, 1)));
    awaitState(wire, moved, 0, 2, 3);
    wire.call(reassignments(moved.name()));
  }

  /** Waits for the leader and the sizes of the ISR and the replica set, and compares the rest. */
  static void stop(Wire wire, int node) {
    if (wire.isReal()) {
      wire.kafka().stopNode(node);
    } else {
      wire.embedded().node(node).stop();
    }
  }

  static void start(Wire wire, int node) {
    if (wire.isReal()) {
      wire.kafka().startNode(node);
    } else {
      wire.embedded().node(node).start();
    }
  }

  static void awaitState(Wire wire, TestTopic topic, int leader, int inSync, int replicas) {
    wire.eventually(
        TopicsWireTest.describe(1, topic.name()),
        (DescribeTopicPartitionsResponseData seen) -> {
          var partition = seen.topics().find(topic.name()).partitions().get(0);
          return partition.leaderId() == leader
              && partition.isrNodes().size() == inSync
              && partition.replicaNodes().size() == replicas;
        });
  }

  private static FetchRequestData fetch(TestTopic topic, int leaderEpoch) {
    return new FetchRequestData()
        .setTopics(
            List.of(
                new FetchRequestData.FetchTopic()
                    .setTopicId(topic.id())
                    .setPartitions(
                        List.of(
                            new FetchRequestData.FetchPartition()
                                .setCurrentLeaderEpoch(leaderEpoch)
                                .setPartitionMaxBytes(1024)))));
  }
}

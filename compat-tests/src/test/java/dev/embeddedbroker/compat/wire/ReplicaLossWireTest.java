package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.OperationsWireTest.produce;

import dev.embeddedbroker.Api;
import java.util.List;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData;
import org.junit.jupiter.api.Tag;

/** Elections that lose records. Kafka's followers fall behind only by being stopped. */
class ReplicaLossWireTest {
  @WireCase(
      value = Api.OFFSET_FOR_LEADER_EPOCH,
      from = 4,
      on = Brokers.ThreeNodes.class,
      alone = true)
  void newLeaderHasOnlyWhatItCopied(Wire wire) {
    List<List<Integer>> replicas = List.of(List.of(1, 2));
    TestTopic unclean =
        wire.createTopic("unclean", replicas, "unclean.leader.election.enable=true");
    TestTopic strict = wire.createTopic("strict", replicas, "min.insync.replicas=2");
    TestTopic lowered = wire.createTopic("lowered", replicas, "min.insync.replicas=2");
    List<TestTopic> written = List.of(unclean, strict);
    written.forEach(topic -> wire.connect(1).call(produce(topic, -1)));
    try {
      ThreeNodesWireTest.stop(wire, 2);
      written.forEach(topic -> ThreeNodesWireTest.awaitState(wire, topic, 1, 1, 2));
      written.forEach(topic -> wire.connect(1).call(produce(topic, 1)));

      ThreeNodesWireTest.awaitState(wire, lowered, 1, 1, 2);
      wire.call(ConfigsWireTest.edit(2, lowered.name(), "min.insync.replicas", 0, "1"));
      wire.eventually(
          TopicsWireTest.describe(1, lowered.name()),
          (DescribeTopicPartitionsResponseData seen) ->
              seen.topics()
                  .find(lowered.name())
                  .partitions()
                  .get(0)
                  .eligibleLeaderReplicas()
                  .isEmpty());

      ThreeNodesWireTest.stop(wire, 1);
      written.forEach(topic -> ThreeNodesWireTest.awaitState(wire, topic, -1, 0, 2));
    } finally {
      ThreeNodesWireTest.start(wire, 2);
    }
    try {
      for (TestTopic topic : written) {
        ThreeNodesWireTest.awaitState(wire, topic, 2, 1, 2);
        compareEnd(wire, 2, topic);
      }
    } finally {
      ThreeNodesWireTest.start(wire, 1);
    }
    written.forEach(topic -> ThreeNodesWireTest.awaitState(wire, topic, 2, 2, 2));
    ThreeNodesWireTest.restoreLeaders(wire);
    written.forEach(topic -> compareEnd(wire, 1, topic));
  }

  @Tag("soak")
  @WireCase(value = Api.LIST_OFFSETS, from = 11, on = Brokers.ThreeNodes.class, alone = true)
  void newLeaderNamesNoEndWhileItsWatermarkLags(Wire wire) {
    TestTopic topic = wire.createTopic("strict", List.of(List.of(1, 2)), "min.insync.replicas=2");
    wire.connect(1).call(produce(topic, -1));
    try {
      ThreeNodesWireTest.stop(wire, 2);
      ThreeNodesWireTest.awaitState(wire, topic, 1, 1, 2);
      wire.connect(1).call(produce(topic, 1));
      ThreeNodesWireTest.stop(wire, 1);
      ThreeNodesWireTest.awaitState(wire, topic, -1, 0, 2);
      ThreeNodesWireTest.start(wire, 1);
      ThreeNodesWireTest.awaitState(wire, topic, 1, 1, 2);
      compareEnd(wire, 1, topic);
      for (long timestamp : List.of(-1L, -2L, -3L, -4L, -5L, -6L, 0L, Long.MAX_VALUE)) {
        wire.connect(1)
            .call(
                LogRequests.listOffsets(topic, new ListOffsetsPartition().setTimestamp(timestamp)));
      }
    } finally {
      ThreeNodesWireTest.start(wire, 2);
    }
    ThreeNodesWireTest.awaitState(wire, topic, 1, 2, 2);
    ThreeNodesWireTest.restoreLeaders(wire);
  }

  private static void compareEnd(Wire wire, int leader, TestTopic topic) {
    var request = new OffsetForLeaderEpochRequestData().setReplicaId(-1);
    request
        .topics()
        .add(
            new OffsetForLeaderEpochRequestData.OffsetForLeaderTopic()
                .setTopic(topic.name())
                .setPartitions(
                    List.of(
                        new OffsetForLeaderEpochRequestData.OffsetForLeaderPartition()
                            .setLeaderEpoch(0))));
    wire.connect(leader)
        .eventually(
            request,
            (OffsetForLeaderEpochResponseData response) ->
                response.topics().iterator().next().partitions().get(0).errorCode() == 0);
  }
}

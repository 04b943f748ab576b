package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.LogRequests.at;
import static dev.embeddedbroker.compat.wire.LogRequests.deleteBefore;
import static dev.embeddedbroker.compat.wire.LogRequests.endOfEpoch;
import static dev.embeddedbroker.compat.wire.LogRequests.fetch;
import static dev.embeddedbroker.compat.wire.LogRequests.from;
import static dev.embeddedbroker.compat.wire.LogRequests.listOffsets;
import static dev.embeddedbroker.compat.wire.LogRequests.produce;
import static dev.embeddedbroker.compat.wire.LogRequests.store;

import dev.embeddedbroker.Api;
import java.util.List;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;

class LeaderEpochWireTest {
  @WireCase(value = Api.FETCH, from = 18, on = Brokers.ThreeNodes.class)
  void historyOfAPartitionWhoseLeaderMoves(Wire wire) {
    TestTopic topic = wire.createTopic("t", List.of(List.of(0, 1)));
    Link zero = wire.link();
    Link one = wire.connect(1);
    store(zero, topic, 0, SentBatch.of("a", "b"));
    // Nothing is written in epoch 1, or in the last.
    moveLeader(wire, topic, List.of(1, 0), 1);
    moveLeader(wire, topic, List.of(0, 1), 2);
    store(zero, topic, 0, SentBatch.of("c"));
    moveLeader(wire, topic, List.of(1, 0), 3);

    for (int epoch = 0; epoch <= 4; epoch++) {
      one.call(endOfEpoch(topic, 0, epoch, 3));
      one.call(fetch(topic, from(0, 2).setLastFetchedEpoch(epoch)));
      one.call(fetch(topic, from(0, 3).setLastFetchedEpoch(epoch)));
    }
    for (long timestamp : new long[] {-1, -2, 0}) {
      one.call(listOffsets(topic, at(0, timestamp)));
    }
    for (Link link : List.of(one, zero, wire.connect(2))) {
      link.call(fetch(topic, from(0, 0).setCurrentLeaderEpoch(2)));
      link.call(fetch(topic, from(0, 0).setCurrentLeaderEpoch(3)));
      link.call(fetch(topic, from(0, 0)), 10);
      link.call(listOffsets(topic, at(0, -1)).setReplicaId(-2));
      link.call(endOfEpoch(topic, 0, 0, -1));
    }
    zero.call(produce(topic, 0, SentBatch.of("misdirected")));
    zero.call(deleteBefore(topic, 0, 2));

    one.call(deleteBefore(topic, 0, 2));
    one.call(endOfEpoch(topic, 0, 0, -1));
    one.call(listOffsets(topic, at(0, -2)));
  }

  private static void moveLeader(Wire wire, TestTopic topic, List<Integer> replicas, int epoch) {
    var partition =
        new AlterPartitionReassignmentsRequestData.ReassignablePartition().setReplicas(replicas);
    wire.quietly(
        new AlterPartitionReassignmentsRequestData()
            .setTopics(
                List.of(
                    new AlterPartitionReassignmentsRequestData.ReassignableTopic()
                        .setName(topic.name())
                        .setPartitions(List.of(partition)))));
    var elect = new ElectLeadersRequestData();
    elect
        .topicPartitions()
        .add(
            new ElectLeadersRequestData.TopicPartitions()
                .setTopic(topic.name())
                .setPartitions(List.of(0)));
    wire.quietly(elect);
    for (int node : replicas) {
      wire.connect(node)
          .settle(
              listOffsets(topic, at(0, -1).setCurrentLeaderEpoch(epoch)).setReplicaId(-2),
              (ListOffsetsResponseData response) ->
                  response.topics().get(0).partitions().get(0).errorCode() == 0);
    }
    // Kafka's new leader refuses this until its follower has fetched, and so moved the high
    // watermark.
    wire.connect(replicas.get(0))
        .settle(
            listOffsets(topic, at(0, -1)),
            (ListOffsetsResponseData response) ->
                response.topics().get(0).partitions().get(0).errorCode() == 0);
    // The node that holds no replica learns of the move on its own.
    wire.connect(2)
        .settle(
            new MetadataRequestData()
                .setTopics(
                    List.of(new MetadataRequestData.MetadataRequestTopic().setName(topic.name()))),
            (MetadataResponseData response) ->
                response.topics().find(topic.name()).partitions().get(0).leaderEpoch() == epoch);
  }
}

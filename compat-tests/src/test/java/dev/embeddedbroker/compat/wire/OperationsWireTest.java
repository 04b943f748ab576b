package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterReplicaLogDirsRequestData;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeLogDirsRequestData;
import org.apache.kafka.common.message.DescribeLogDirsResponseData;
import org.apache.kafka.common.message.DescribeQuorumRequestData;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.UpdateFeaturesRequestData;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** The calls of a cluster's operators, as one node answers them. */
class OperationsWireTest {
  @WireCase(Api.DESCRIBE_CLUSTER)
  void describesTheCluster(Wire wire) {
    wire.call(new DescribeClusterRequestData());
    wire.call(
        new DescribeClusterRequestData()
            .setIncludeClusterAuthorizedOperations(true)
            .setIncludeFencedBrokers(true));
    wire.call(new DescribeClusterRequestData().setEndpointType((byte) 2));
    wire.call(new DescribeClusterRequestData().setEndpointType((byte) 9));
  }

  @WireCase(value = Api.DESCRIBE_LOG_DIRS, shows = "DESCRIBE_LOG_DIRS")
  void describesLogDirectories(Wire wire) {
    TestTopic topic = wire.createTopic("orders", 3);
    wire.quietly(produce(topic, -1));
    var request = new DescribeLogDirsRequestData();
    wire.call(request);
    request
        .topics()
        .add(
            new DescribeLogDirsRequestData.DescribableLogDirTopic()
                .setTopic(topic.name())
                .setPartitions(List.of(0, 1, 9)));
    request
        .topics()
        .add(
            new DescribeLogDirsRequestData.DescribableLogDirTopic()
                .setTopic(wire.name("unknown"))
                .setPartitions(List.of(0)));
    wire.call(request);
    wire.callForOwnEntries(request.setTopics(null));
  }

  @WireCase(Api.ALTER_REPLICA_LOG_DIRS)
  void movesReplicasOnlyToKnownDirectories(Wire wire) {
    String topic = wire.createTopic("orders", 1).name();
    String own =
        wire.<DescribeLogDirsResponseData>quietly(new DescribeLogDirsRequestData())
            .results()
            .get(0)
            .logDir();
    for (String path : List.of(own, "/nowhere", "relative")) {
      for (String name : List.of(topic, wire.name("unknown"))) {
        var directory = new AlterReplicaLogDirsRequestData.AlterReplicaLogDir().setPath(path);
        directory
            .topics()
            .add(
                new AlterReplicaLogDirsRequestData.AlterReplicaLogDirTopic()
                    .setName(name)
                    .setPartitions(List.of(0)));
        var request = new AlterReplicaLogDirsRequestData();
        request.dirs().add(directory);
        wire.call(request);
      }
    }
  }

  @WireCase(value = Api.DESCRIBE_QUORUM, shows = "DESCRIBE_QUORUM")
  void describesTheQuorum(Wire wire) {
    wire.call(quorum("__cluster_metadata", 0));
    wire.call(quorum("__cluster_metadata", 1));
    wire.call(quorum("other", 0));
    wire.call(new DescribeQuorumRequestData());
  }

  @WireCase(Api.UPDATE_FEATURES)
  void judgesFeatureUpdates(Wire wire) {
    wire.call(new UpdateFeaturesRequestData());
    wire.call(update("group.version", 1, 1));
    wire.call(update("group.version", 0, 1));
    wire.call(update("group.version", 2, 1));
    wire.call(update("group.version", -1, 1));
    wire.call(update("other.version", 1, 1));
    wire.call(update("other.version", 0, 1));
    wire.call(update("metadata.version", 99, 1));
    // Version 0 cannot ask for validation alone, and other scripts share this Kafka.
    if (wire.version() >= 1) {
      wire.call(update("group.version", 1, 0));
      wire.call(update("transaction.version", 1, 2));
      wire.call(update("metadata.version", 32, 2));
      wire.call(update("metadata.version", 7, 3));
      wire.call(update("kraft.version", 1, 2));
      wire.call(update("kraft.version", 1, 1));
    }
  }

  @WireCase(Api.ELECT_LEADERS)
  void electsNobodyOnOneNode(Wire wire) {
    String topic = wire.createTopic("orders", 1).name();
    for (int type : new int[] {0, 1, 2}) {
      wire.call(elect(type, topic, 0, 1));
    }
    wire.call(elect(0, wire.name("unknown"), 0));
    wire.callForOwnEntries(new ElectLeadersRequestData().setTopicPartitions(null));
  }

  @WireCase(Api.ALTER_PARTITION_REASSIGNMENTS)
  void judgesReassignments(Wire wire) {
    String topic = wire.createTopic("orders", 1).name();
    for (List<Integer> replicas :
        Arrays.<List<Integer>>asList(
            List.of(0), List.of(), List.of(5), List.of(-1), List.of(0, 0), null)) {
      wire.call(reassign(topic, 0, replicas));
    }
    wire.call(reassign(topic, 0, List.of(0)).setAllowReplicationFactorChange(false));
    wire.call(reassign(topic, 1, List.of(0)));
    wire.call(reassign(wire.name("unknown"), 0, List.of(0)));
  }

  @WireCase(Api.LIST_PARTITION_REASSIGNMENTS)
  void listsNoReassignments(Wire wire) {
    wire.call(reassignments(wire.createTopic("orders", 1).name()));
    wire.call(reassignments(wire.name("unknown")));
    wire.call(new ListPartitionReassignmentsRequestData());
  }

  static ProduceRequestData produce(TestTopic topic, int acks) {
    var request = new ProduceRequestData().setAcks((short) acks).setTimeoutMs(60_000);
    request
        .topicData()
        .add(
            new ProduceRequestData.TopicProduceData()
                .setName(topic.name())
                .setTopicId(topic.id())
                .setPartitionData(
                    List.of(
                        new ProduceRequestData.PartitionProduceData()
                            .setRecords(
                                MemoryRecords.withRecords(
                                    Compression.NONE,
                                    new SimpleRecord(Wire.BASE_TIME, new byte[] {1}))))));
    return request;
  }

  static ElectLeadersRequestData elect(int type, String topic, Integer... partitions) {
    var request = new ElectLeadersRequestData().setElectionType((byte) type);
    request
        .topicPartitions()
        .add(
            new ElectLeadersRequestData.TopicPartitions()
                .setTopic(topic)
                .setPartitions(List.of(partitions)));
    return request;
  }

  static AlterPartitionReassignmentsRequestData reassign(
      String topic, int partition, List<Integer> replicas) {
    return new AlterPartitionReassignmentsRequestData()
        .setTopics(
            List.of(
                new AlterPartitionReassignmentsRequestData.ReassignableTopic()
                    .setName(topic)
                    .setPartitions(
                        List.of(
                            new AlterPartitionReassignmentsRequestData.ReassignablePartition()
                                .setPartitionIndex(partition)
                                .setReplicas(replicas)))));
  }

  static ListPartitionReassignmentsRequestData reassignments(String topic) {
    return new ListPartitionReassignmentsRequestData()
        .setTopics(
            List.of(
                new ListPartitionReassignmentsRequestData.ListPartitionReassignmentsTopics()
                    .setName(topic)
                    .setPartitionIndexes(List.of(0, 9))));
  }

  private static DescribeQuorumRequestData quorum(String topic, int partition) {
    return new DescribeQuorumRequestData()
        .setTopics(
            List.of(
                new DescribeQuorumRequestData.TopicData()
                    .setTopicName(topic)
                    .setPartitions(
                        List.of(
                            new DescribeQuorumRequestData.PartitionData()
                                .setPartitionIndex(partition)))));
  }

  private static UpdateFeaturesRequestData update(String feature, int level, int type) {
    var request = new UpdateFeaturesRequestData().setValidateOnly(true);
    request
        .featureUpdates()
        .add(
            new UpdateFeaturesRequestData.FeatureUpdateKey()
                .setFeature(feature)
                .setMaxVersionLevel((short) level)
                .setUpgradeType((byte) type));
    return request;
  }
}

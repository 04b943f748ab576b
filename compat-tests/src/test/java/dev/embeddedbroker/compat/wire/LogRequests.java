package dev.embeddedbroker.compat.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DeleteRecordsRequestData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;

/** Requests that write and read logs. */
final class LogRequests {
  static final int LONG_WAIT = 120_000;

  private LogRequests() {}

  static TestTopic missingTopic(Wire wire) {
    return new TestTopic(wire.name("missing"), new Uuid(7, 7));
  }

  static ProduceRequestData produce(TestTopic topic, int partition, SentBatch batch) {
    return also(
        new ProduceRequestData().setAcks((short) -1).setTimeoutMs(60_000), topic, partition, batch);
  }

  static ProduceRequestData also(
      ProduceRequestData request, TestTopic topic, int partition, SentBatch batch) {
    var data =
        new ProduceRequestData.PartitionProduceData()
            .setIndex(partition)
            .setRecords(batch.records());
    request
        .topicData()
        .add(
            new ProduceRequestData.TopicProduceData()
                .setName(topic.name())
                .setTopicId(topic.id())
                .setPartitionData(List.of(data)));
    return request;
  }

  /** Produces without comparing, and fails unless the batch is stored. */
  static void store(Link link, TestTopic topic, int partition, SentBatch batch) {
    ProduceResponseData response = link.quietly(produce(topic, partition, batch));
    assertThat(response.responses().iterator().next().partitionResponses().get(0).errorCode())
        .as("%s", response)
        .isZero();
  }

  static FetchPartition from(int partition, long offset) {
    return new FetchPartition()
        .setPartition(partition)
        .setFetchOffset(offset)
        .setPartitionMaxBytes(1 << 20);
  }

  static FetchRequestData fetch(TestTopic topic, FetchPartition... partitions) {
    return also(new FetchRequestData().setMinBytes(1), topic, partitions);
  }

  static FetchRequestData also(
      FetchRequestData request, TestTopic topic, FetchPartition... partitions) {
    request
        .topics()
        .add(
            new FetchRequestData.FetchTopic()
                .setTopic(topic.name())
                .setTopicId(topic.id())
                .setPartitions(List.of(partitions)));
    return request;
  }

  static FetchRequestData asReplica(int replicaId, FetchRequestData request) {
    return request
        .setReplicaId(replicaId)
        .setReplicaState(new FetchRequestData.ReplicaState().setReplicaId(replicaId));
  }

  static ListOffsetsPartition at(int partition, long timestamp) {
    return new ListOffsetsPartition().setPartitionIndex(partition).setTimestamp(timestamp);
  }

  static ListOffsetsRequestData listOffsets(TestTopic topic, ListOffsetsPartition... partitions) {
    return new ListOffsetsRequestData()
        .setReplicaId(-1)
        .setTopics(
            List.of(
                new ListOffsetsRequestData.ListOffsetsTopic()
                    .setName(topic.name())
                    .setPartitions(List.of(partitions))));
  }

  static OffsetForLeaderEpochRequestData endOfEpoch(
      TestTopic topic, int partition, int epoch, int currentEpoch) {
    var wanted =
        new OffsetForLeaderEpochRequestData.OffsetForLeaderPartition()
            .setPartition(partition)
            .setLeaderEpoch(epoch)
            .setCurrentLeaderEpoch(currentEpoch);
    var request = new OffsetForLeaderEpochRequestData();
    request
        .topics()
        .add(
            new OffsetForLeaderEpochRequestData.OffsetForLeaderTopic()
                .setTopic(topic.name())
                .setPartitions(List.of(wanted)));
    return request;
  }

  static DeleteRecordsRequestData deleteBefore(TestTopic topic, int partition, long... offsets) {
    var partitions =
        LongStream.of(offsets)
            .mapToObj(
                offset ->
                    new DeleteRecordsRequestData.DeleteRecordsPartition()
                        .setPartitionIndex(partition)
                        .setOffset(offset))
            .toList();
    return new DeleteRecordsRequestData()
        .setTimeoutMs(60_000)
        .setTopics(
            List.of(
                new DeleteRecordsRequestData.DeleteRecordsTopic()
                    .setName(topic.name())
                    .setPartitions(partitions)));
  }
}

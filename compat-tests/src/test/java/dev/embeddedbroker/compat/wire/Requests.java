package dev.embeddedbroker.compat.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.DeleteRecordsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Plain requests for one partition, for cases whose subject is something else. */
final class Requests {
  private static final int MEGABYTE = 1024 * 1024;

  private Requests() {}

  static ProduceRequestData produce(TestTopic topic, int partition, String... values) {
    SimpleRecord[] records =
        Stream.of(values)
            .map(value -> new SimpleRecord(Wire.BASE_TIME, value.getBytes(UTF_8)))
            .toArray(SimpleRecord[]::new);
    return produce(topic, partition, MemoryRecords.withRecords(Compression.NONE, records));
  }

  static ProduceRequestData produce(TestTopic topic, int partition, MemoryRecords records) {
    ProduceRequestData request = new ProduceRequestData().setAcks((short) -1).setTimeoutMs(60_000);
    request
        .topicData()
        .add(
            new ProduceRequestData.TopicProduceData()
                .setName(topic.name())
                .setTopicId(topic.id())
                .setPartitionData(
                    List.of(
                        new ProduceRequestData.PartitionProduceData()
                            .setIndex(partition)
                            .setRecords(records))));
    return request;
  }

  static FetchRequestData fetch(TestTopic topic, int partition, long offset) {
    var wanted =
        new FetchRequestData.FetchPartition()
            .setPartition(partition)
            .setFetchOffset(offset)
            .setPartitionMaxBytes(MEGABYTE);
    return new FetchRequestData()
        .setTopics(
            List.of(
                new FetchRequestData.FetchTopic()
                    .setTopic(topic.name())
                    .setTopicId(topic.id())
                    .setPartitions(List.of(wanted))));
  }

  static ListOffsetsRequestData listOffsets(TestTopic topic, int partition, long timestamp) {
    var wanted =
        new ListOffsetsRequestData.ListOffsetsPartition()
            .setPartitionIndex(partition)
            .setTimestamp(timestamp);
    return new ListOffsetsRequestData()
        .setReplicaId(-1)
        .setTimeoutMs(60_000)
        .setTopics(
            List.of(
                new ListOffsetsRequestData.ListOffsetsTopic()
                    .setName(topic.name())
                    .setPartitions(List.of(wanted))));
  }

  static DeleteRecordsRequestData deleteRecords(TestTopic topic, int partition, long offset) {
    var before =
        new DeleteRecordsRequestData.DeleteRecordsPartition()
            .setPartitionIndex(partition)
            .setOffset(offset);
    return new DeleteRecordsRequestData()
        .setTimeoutMs(60_000)
        .setTopics(
            List.of(
                new DeleteRecordsRequestData.DeleteRecordsTopic()
                    .setName(topic.name())
                    .setPartitions(List.of(before))));
  }

  static DeleteTopicsRequestData deleteTopic(String name) {
    DeleteTopicsRequestData request =
        new DeleteTopicsRequestData().setTimeoutMs(60_000).setTopicNames(List.of(name));
    return request.setTopics(List.of(new DeleteTopicsRequestData.DeleteTopicState().setName(name)));
  }
}

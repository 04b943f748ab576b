package dev.embeddedbroker;

import dev.embeddedbroker.internal.protocol.Encoding;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ConsumerProtocolAssignment;
import org.apache.kafka.common.message.ConsumerProtocolSubscription;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Well-formed requests, for tests that work below a real client. */
public final class Requests {
  public static final int PRODUCE = 11;
  public static final int FETCH = 12;

  private Requests() {}

  public static CreateTopicsRequestData createTopic(
      String name, int partitions, int replicas, String... config) {
    var topic =
        new CreateTopicsRequestData.CreatableTopic()
            .setName(name)
            .setNumPartitions(partitions)
            .setReplicationFactor((short) replicas);
    for (int i = 0; i < config.length; i += 2) {
      topic
          .configs()
          .add(
              new CreateTopicsRequestData.CreatableTopicConfig()
                  .setName(config[i])
                  .setValue(config[i + 1]));
    }
    CreateTopicsRequestData request = new CreateTopicsRequestData();
    request.topics().add(topic);
    return request;
  }

  public static ProduceRequestData produce(String topic, int partition, byte[] value) {
    return produce(
        topic,
        partition,
        MemoryRecords.withRecords(Compression.NONE, new SimpleRecord(1, new byte[1], value)));
  }

  public static ProduceRequestData produce(String topic, int partition, MemoryRecords records) {
    ProduceRequestData request = new ProduceRequestData().setAcks((short) -1).setTimeoutMs(30_000);
    request
        .topicData()
        .add(
            new ProduceRequestData.TopicProduceData()
                .setName(topic)
                .setPartitionData(
                    List.of(
                        new ProduceRequestData.PartitionProduceData()
                            .setIndex(partition)
                            .setRecords(records))));
    return request;
  }

  public static ProduceResponseData.PartitionProduceResponse resultOf(
      ProduceResponseData response) {
    return response.responses().iterator().next().partitionResponses().get(0);
  }

  public static FetchRequestData fetch(String topic, int partition, long offset, int maxBytes) {
    return new FetchRequestData()
        .setTopics(
            List.of(
                new FetchRequestData.FetchTopic()
                    .setTopic(topic)
                    .setPartitions(
                        List.of(
                            new FetchRequestData.FetchPartition()
                                .setPartition(partition)
                                .setFetchOffset(offset)
                                .setPartitionMaxBytes(maxBytes)))));
  }

  /** A fetch that waits for more bytes than any test writes. */
  public static FetchRequestData endlessFetch(String topic) {
    return fetch(topic, 0, 0, 1).setMinBytes(Integer.MAX_VALUE).setMaxWaitMs(Integer.MAX_VALUE);
  }

  public static FetchResponseData.PartitionData resultOf(FetchResponseData response) {
    return response.responses().get(0).partitions().get(0);
  }

  public static JoinGroupRequestData join(String group, String memberId, byte[] metadata) {
    JoinGroupRequestData request =
        new JoinGroupRequestData()
            .setGroupId(group)
            .setMemberId(memberId)
            .setProtocolType("consumer")
            .setSessionTimeoutMs(300_000)
            .setRebalanceTimeoutMs(300_000);
    request
        .protocols()
        .add(
            new JoinGroupRequestData.JoinGroupRequestProtocol()
                .setName("range")
                .setMetadata(metadata));
    return request;
  }

  public static OffsetCommitRequestData commit(
      String group, String topic, int partition, long offset) {
    return new OffsetCommitRequestData()
        .setGroupId(group)
        .setTopics(
            List.of(
                new OffsetCommitRequestData.OffsetCommitRequestTopic()
                    .setName(topic)
                    .setPartitions(
                        List.of(
                            new OffsetCommitRequestData.OffsetCommitRequestPartition()
                                .setPartitionIndex(partition)
                                .setCommittedOffset(offset)))));
  }

  public static byte[] subscription(String topic) {
    return Encoding.prefixed(
        (short) 3, new ConsumerProtocolSubscription().setTopics(List.of(topic)), (short) 3);
  }

  public static byte[] assignment(String topic, List<Integer> partitions) {
    ConsumerProtocolAssignment assignment = new ConsumerProtocolAssignment();
    assignment
        .assignedPartitions()
        .add(
            new ConsumerProtocolAssignment.TopicPartition()
                .setTopic(topic)
                .setPartitions(partitions));
    return Encoding.prefixed((short) 3, assignment, (short) 3);
  }
}

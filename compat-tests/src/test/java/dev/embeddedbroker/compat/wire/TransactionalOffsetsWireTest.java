package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;

class TransactionalOffsetsWireTest {
  // Alone, since Kafka verifies writes in batches and words the errors for the first one's version.
  @WireCase(value = Api.TXN_OFFSET_COMMIT, alone = true)
  void offsetsArePendingUntilTheTransactionEnds(Wire wire) {
    TestTopic topic = wire.createTopic("in", 2);
    String group = wire.group("g");
    var producer = ScriptedProducer.start(wire, "t");
    wire.call(producer.offsets(group, topic, 0, 4));
    producer.compareState();
    wire.call(producer.withWrongProducerId().offsets(group, topic, 0, 4));
    wire.call(producer.addOffsets(group));
    wire.call(producer.atEpoch(1).offsets(group, topic, 0, 4));
    wire.call(producer.offsets(group, topic, 0, 5));
    wire.call(producer.offsets(group, topic, 2, 5));
    wire.call(producer.offsets(group, new TestTopic(wire.name("missing"), new Uuid(7, 7)), 0, 5));
    wire.call(producer.offsets("", topic, 0, 5));
    TxnOffsetCommitRequestData wordy = producer.offsets(group, topic, 1, 5);
    wordy.topics().get(0).partitions().get(0).setCommittedMetadata("x".repeat(4097));
    wire.call(wordy);
    compareOffsets(wire, group, topic);
    producer.end(producer.commit());
    compareOffsets(wire, group, topic);

    wire.call(producer.offsets(group, topic, 0, 6));
    var next = producer.atEpoch(1);
    wire.call(next.addOffsets(group));
    wire.call(next.offsets(group, topic, 0, 7));
    compareOffsets(wire, group, topic);
    next.end(next.abort());
    compareOffsets(wire, group, topic);
  }

  @WireCase(Api.TXN_OFFSET_COMMIT)
  void topicIsListedTwice(Wire wire) {
    TestTopic topic = wire.createTopic("in", 2);
    String group = wire.group("g");
    var producer = ScriptedProducer.start(wire, "t");
    wire.call(producer.addOffsets(group));
    for (int second : new int[] {1, 9}) {
      TxnOffsetCommitRequestData twice = producer.offsets(group, topic, 0, 5);
      wire.call(
          twice.setTopics(
              List.of(
                  twice.topics().get(0),
                  producer.offsets(group, topic, second, 5).topics().get(0))));
    }
    producer.end(producer.abort());
  }

  @WireCase(value = Api.TXN_OFFSET_COMMIT, from = 3)
  void onlyACurrentMemberMayCommit(Wire wire) {
    TestTopic topic = wire.createTopic("in", 1);
    String group = wire.group("g");
    var producer = ScriptedProducer.start(wire, "t");
    wire.call(producer.addOffsets(group));
    Supplier<TxnOffsetCommitRequestData> commit = () -> producer.offsets(group, topic, 0, 5);
    wire.call(commit.get().setMemberId("ghost").setGenerationIdOrMemberEpoch(1));

    var join =
        new JoinGroupRequestData()
            .setGroupId(group)
            .setGroupInstanceId("one")
            .setProtocolType("test")
            .setSessionTimeoutMs(300_000)
            .setRebalanceTimeoutMs(300_000);
    join.protocols().add(new JoinGroupRequestData.JoinGroupRequestProtocol().setName("any"));
    JoinGroupResponseData joined = wire.quietly(join);
    String member = joined.memberId();
    wire.call(commit.get().setMemberId(member).setGenerationIdOrMemberEpoch(1));
    wire.call(commit.get().setMemberId(member).setGenerationIdOrMemberEpoch(2));
    wire.call(commit.get().setMemberId("ghost").setGenerationIdOrMemberEpoch(1));
    wire.call(
        commit
            .get()
            .setMemberId("ghost")
            .setGroupInstanceId("one")
            .setGenerationIdOrMemberEpoch(1));
    wire.call(commit.get());
    producer.end(producer.abort());
  }

  @WireCase(value = Api.TXN_OFFSET_COMMIT, from = 5)
  void aMemberOfAConsumerGroupNamesItsEpoch(Wire wire) {
    TestTopic topic = wire.createTopic("in", 1);
    String group = wire.group("g");
    var producer = ScriptedProducer.start(wire, "t");
    ConsumerGroupHeartbeatResponseData joined =
        wire.quietly(
            new ConsumerGroupHeartbeatRequestData()
                .setGroupId(group)
                .setMemberId("one")
                .setRebalanceTimeoutMs(300_000)
                .setSubscribedTopicNames(List.of(wire.name("other")))
                .setTopicPartitions(List.of()));
    for (int lead = -1; lead <= 1; lead++) {
      wire.call(
          producer
              .offsets(group, topic, 0, 5)
              .setMemberId("one")
              .setGenerationIdOrMemberEpoch(joined.memberEpoch() + lead));
    }
    wire.call(
        producer.offsets(group, topic, 0, 5).setMemberId("ghost").setGenerationIdOrMemberEpoch(1));
    wire.call(producer.offsets(group, topic, 0, 5));
    producer.end(producer.abort());
  }

  private static void compareOffsets(Wire wire, String group, TestTopic topic) {
    var wanted =
        new OffsetFetchRequestData.OffsetFetchRequestTopics()
            .setName(topic.name())
            .setTopicId(topic.id())
            .setPartitionIndexes(List.of(0, 1));
    for (boolean stable : new boolean[] {false, true}) {
      for (var topics : Arrays.asList(List.of(wanted), null)) {
        wire.call(
            new OffsetFetchRequestData()
                .setRequireStable(stable)
                .setGroups(
                    List.of(
                        new OffsetFetchRequestData.OffsetFetchRequestGroup()
                            .setGroupId(group)
                            .setTopics(topics))));
      }
    }
  }
}

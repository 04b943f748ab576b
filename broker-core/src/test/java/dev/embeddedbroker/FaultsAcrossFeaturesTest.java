package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.internal.protocol.ErrorScanner;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Faults where they meet nodes, transactions, the clock, resets and groups that migrate. */
class FaultsAcrossFeaturesTest {
  private final Broker broker = Broker.builder().topic("orders", 2).start();
  private final Group group = broker.group("billing");

  @AfterEach
  void stop() {
    broker.close();
  }

  @Test
  void fetchOfTopicsThatDoNotExistIsFailedToo() {
    FetchRequestData byIds = Requests.fetch("", 0, 0, 100);
    var first = byIds.topics().get(0).setTopicId(new Uuid(7, 1));
    byIds.setTopics(List.of(first, first.duplicate().setTopicId(new Uuid(7, 2))));
    broker.faults().on(Api.FETCH).times(2).failWith(ErrorCode.KAFKA_STORAGE_ERROR);

    try (var client = new RawClient(broker)) {
      FetchResponseData response = client.call(byIds, 13);
      assertThat(response.responses())
          .extracting(topic -> topic.topicId())
          .containsExactly(new Uuid(7, 1), new Uuid(7, 2));
      assertThat(response.responses())
          .flatExtracting(topic -> topic.partitions())
          .extracting(FetchResponseData.PartitionData::errorCode)
          .containsExactly(
              ErrorCode.KAFKA_STORAGE_ERROR.code(), ErrorCode.KAFKA_STORAGE_ERROR.code());

      response = client.call(Requests.fetch("ordres", 0, 0, 100), Requests.FETCH);
      assertThat(Requests.resultOf(response).errorCode())
          .isEqualTo(ErrorCode.KAFKA_STORAGE_ERROR.code());
    }
  }

  @Test
  void heldRequestAndThoseBehindItAreLostWithTheirNode() {
    Fault hold = broker.faults().on(Api.PRODUCE).hold();
    try (var client = new RawClient(broker)) {
      client.send(Requests.produce("orders", 0, new byte[1]), Requests.PRODUCE);
      client.send(Requests.createTopic("late", 1, 1), 7);
      hold.awaitHit();

      broker.node(0).stop();
      assertThat(client.receive()).isNull();
      broker.node(0).start();
      hold.release();
    }

    assertThat(broker.topic("orders").records()).isEmpty();
    assertThat(broker.topic("late").exists()).isFalse();
  }

  @Test
  void fetchSessionIsLostWithItsNode() {
    FetchRequestData fetch = Requests.fetch("orders", 0, 0, 100).setSessionEpoch(0);
    try (var client = new RawClient(broker)) {
      FetchResponseData opened = client.call(fetch, Requests.FETCH);
      fetch.setSessionId(opened.sessionId()).setSessionEpoch(1);
    }

    broker.node(0).stop();
    broker.node(0).start();

    try (var client = new RawClient(broker)) {
      FetchResponseData resumed = client.call(fetch, Requests.FETCH);
      assertThat(resumed.errorCode()).isEqualTo(ErrorCode.FETCH_SESSION_ID_NOT_FOUND.code());
    }
  }

  @Test
  void nextCommitFailsInATransactionTooWhichCanThenBeTriedAgain() {
    var offsets = Map.of(new TopicPartition("orders", 0), new OffsetAndMetadata(1));
    try (var producer = Clients.producer(broker, "transactional.id", "billing");
        var consumer = Clients.consumer(broker, "group.id", "billing")) {
      producer.initTransactions();
      broker.faults().failNextCommit("billing");

      producer.beginTransaction();
      assertThatThrownBy(() -> producer.sendOffsetsToTransaction(offsets, consumer.groupMetadata()))
          .isInstanceOf(CommitFailedException.class);
      producer.abortTransaction();
      assertThat(group.committedOffsets()).isEmpty();

      producer.beginTransaction();
      producer.sendOffsetsToTransaction(offsets, consumer.groupMetadata());
      producer.commitTransaction();
    }
    assertThat(group.committedOffsets()).containsValue(1L);
  }

  @Test
  void clientStaysCutOffForTheClockAfterARelease() {
    try (var client = new RawClient(broker)) {
      client.call(modernJoin(), 1);
      Fault cut = broker.faults().cutOff(group.members().get(0).clientId());

      cut.release();
      broker.clock().advance(Duration.ofMinutes(1));

      assertThat(group.members()).isEmpty();
    }
  }

  @Test
  void rewindEvictsEveryMemberOfAGroupThatItTurnsClassic() {
    try (var client = new RawClient(broker)) {
      client.call(modernJoin(), 1);
      client.call(Requests.join("billing", "", Requests.subscription("orders")), 3);
      assertThat(group.members()).hasSize(2);

      group.rewind();

      assertThat(group.members()).isEmpty();
    }
  }

  @Test
  void resetEndsTheRefusalOfAnEvictedMembersCommits() {
    try (var client = new RawClient(broker)) {
      client.call(modernJoin(), 1);
      group.rewind();
      ConsumerGroupHeartbeatResponseData back = client.call(modernJoin(), 1);

      broker.reset();

      ApiMessage response =
          client.call(
              Requests.commit("billing", "orders", 0, 0)
                  .setMemberId("a")
                  .setGenerationIdOrMemberEpoch(back.memberEpoch()),
              9);
      assertThat(new ErrorScanner().errorsIn(response)).isEmpty();
    }
  }

  private static ConsumerGroupHeartbeatRequestData modernJoin() {
    return new ConsumerGroupHeartbeatRequestData()
        .setGroupId("billing")
        .setMemberId("a")
        .setRebalanceTimeoutMs(60_000)
        .setSubscribedTopicNames(List.of("orders"))
        .setTopicPartitions(List.of());
  }
}

package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a KIP-848 consumer may commit between its eviction and its return. */
class EvictedCommitTest {
  private final Broker broker = Broker.builder().topic("orders", 1).start();
  private final Group group = broker.group("billing");

  @BeforeEach
  void sendOneRecord() {
    Clients.send(broker, "orders", "tea");
  }

  @AfterEach
  void stop() {
    broker.close();
  }

  @Test
  void commitFromOnPartitionsLostDoesNotUndoARewind() {
    List<Throwable> outcomes = new ArrayList<>();
    var done = Map.of(new TopicPartition("orders", 0), new OffsetAndMetadata(1));
    try (var consumer =
        Clients.consumer(broker, "group.id", "billing", "group.protocol", "consumer")) {
      consumer.subscribe(
          List.of("orders"),
          onLost(() -> outcomes.add(catchThrowable(() -> consumer.commitSync(done)))));
      Clients.poll(consumer, 1);
      group.rewind();

      assertThat(Clients.poll(consumer, 1)).containsExactly("tea");
      assertThat(outcomes).singleElement().isInstanceOf(CommitFailedException.class);
      assertThat(group.lag()).isOne();
    }
  }

  @Test
  void consumerThatLeavesMayCommitAsNoMember() {
    try (var client = new RawClient(broker)) {
      joinAndBeRewound(client);
      client.call(heartbeat().setMemberEpoch(-1), 1);

      assertThat(commitWithoutEpoch(client)).isZero();
      assertThat(group.lag()).isZero();
    }
  }

  @Test
  void consumerThatReadsOffsetsAsNoMemberMayCommitAsNoMember() {
    try (var client = new RawClient(broker)) {
      joinAndBeRewound(client);
      var offsets = new OffsetFetchRequestData.OffsetFetchRequestGroup().setGroupId("billing");
      client.call(new OffsetFetchRequestData().setGroups(List.of(offsets)), 9);

      assertThat(commitWithoutEpoch(client)).isZero();
      assertThat(group.lag()).isZero();
    }
  }

  private void joinAndBeRewound(RawClient client) {
    client.call(
        heartbeat()
            .setRebalanceTimeoutMs(60_000)
            .setSubscribedTopicNames(List.of("orders"))
            .setTopicPartitions(List.of()),
        1);
    group.rewind();

    assertThat(commitWithoutEpoch(client)).isEqualTo(ErrorCode.UNKNOWN_MEMBER_ID.code());
    assertThat(group.lag()).isOne();
  }

  private static ConsumerGroupHeartbeatRequestData heartbeat() {
    return new ConsumerGroupHeartbeatRequestData().setGroupId("billing").setMemberId("a");
  }

  private static short commitWithoutEpoch(RawClient client) {
    OffsetCommitResponseData response =
        client.call(Requests.commit("billing", "orders", 0, 1).setMemberId("a"), 9);
    return response.topics().get(0).partitions().get(0).errorCode();
  }

  private static ConsumerRebalanceListener onLost(Runnable action) {
    return new ConsumerRebalanceListener() {
      @Override
      public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}

      @Override
      public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}

      @Override
      public void onPartitionsLost(Collection<TopicPartition> partitions) {
        action.run();
      }
    };
  }
}

package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.loop.Socketless;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.junit.jupiter.api.Test;

/** A new group's first assignment waits for the clients that are about to join. */
class GatheringTest {
  private static final int PARTITIONS = 50;

  private Socketless broker = start(Map.of());

  @Test
  void crowdThatJoinsSlowlyGetsOneAssignment() {
    List<Client> crowd = IntStream.range(0, PARTITIONS).mapToObj(Client::new).toList();

    crowd.get(0).heartbeat();
    broker.pass(1000);
    for (Client client : crowd.subList(1, PARTITIONS)) {
      assertThat(crowd.get(0).heartbeat()).isZero();
      client.heartbeat();
    }

    assertThat(crowd).allSatisfy(client -> assertThat(client.heartbeat()).isEqualTo(1));
  }

  @Test
  void clientThatNeverJoinsHoldsTheGroupUpForAMomentThoughAnAdminKeepsAsking() {
    Client member = new Client(0);
    new Client(1);

    assertThat(member.heartbeat()).isZero();
    for (int poll = 0; poll < 5; poll++) {
      broker.pass(50);
      Client admin = new Client(2);
      admin.send(new DescribeGroupsRequestData().setGroups(List.of("billing")), 5);
    }

    assertThat(member.heartbeat()).isEqualTo(PARTITIONS);
  }

  @Test
  void classicMembersThatArriveTogetherShareTheFirstGeneration() {
    Client first = new Client(0);
    Client second = new Client(1);

    first.joinClassic();
    broker.pass(100);
    assertThat(first.link.answer()).isNull();
    second.joinClassic();
    broker.pass(1);

    assertThat(first.joined().generationId()).isEqualTo(1);
    assertThat(first.joined().members()).hasSize(2);
  }

  @Test
  void declaredInitialDelayTakesThePlaceOfGathering() {
    broker = start(Map.of("group.initial.rebalance.delay.ms", "0"));
    Client first = new Client(0);
    new Client(1);

    first.joinClassic();

    assertThat(first.joined().members()).hasSize(1);
  }

  private static Socketless start(Map<String, String> config) {
    Socketless broker = new Socketless(1, config);
    Cluster cluster = broker.domain().cluster();
    cluster.createTopic("orders", cluster.place(PARTITIONS, 1), Map.of());
    return broker;
  }

  /** It has found the coordinator. */
  private final class Client {
    final Socketless.Link link = broker.connect(0);
    private final String id;
    private int epoch;
    private int owned;

    Client(int number) {
      id = "billing-" + number;
      send(new FindCoordinatorRequestData().setKey("billing"), 3);
    }

    /** Returns how many partitions it has been given. */
    int heartbeat() {
      var request =
          new ConsumerGroupHeartbeatRequestData()
              .setGroupId("billing")
              .setMemberId(id)
              .setMemberEpoch(epoch);
      if (epoch == 0) {
        request
            .setRebalanceTimeoutMs(45_000)
            .setSubscribedTopicNames(List.of("orders"))
            .setTopicPartitions(List.of());
      }
      send(request, 1);
      ConsumerGroupHeartbeatResponseData answer =
          Frames.response(link.answer(), request.apiKey(), 1);
      assertThat(answer.errorCode()).isZero();
      epoch = answer.memberEpoch();
      if (answer.assignment() != null) {
        owned =
            answer.assignment().topicPartitions().stream()
                .mapToInt(topic -> topic.partitions().size())
                .sum();
      }
      return owned;
    }

    void joinClassic() {
      var request =
          new JoinGroupRequestData()
              .setGroupId("billing")
              .setProtocolType("workers")
              .setSessionTimeoutMs(45_000)
              .setRebalanceTimeoutMs(45_000);
      request.protocols().add(new JoinGroupRequestData.JoinGroupRequestProtocol().setName("range"));
      send(request, 9);
      send(request.setMemberId(joined().memberId()), 9);
    }

    JoinGroupResponseData joined() {
      return Frames.response(link.answer(), Api.JOIN_GROUP.key(), 9);
    }

    private void send(ApiMessage request, int version) {
      link.send(Frames.request(request, version, id));
    }
  }
}

package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.share.ShareGroups;
import dev.embeddedbroker.internal.loop.Socketless;
import dev.embeddedbroker.internal.protocol.ErrorScanner;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.message.ConsumerGroupDescribeRequestData;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ShareGroupDescribeRequestData;
import org.apache.kafka.common.message.StreamsGroupDescribeRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

class CoordinatorTest {
  private static final String GROUP = "billing";

  private final Socketless broker = new Socketless(2, Map.of());
  private final Cluster cluster = broker.domain().cluster();
  private final int coordinator = cluster.homeOf(InternalTopic.OFFSETS, GROUP).leader();

  @Test
  void consumerGroupIsServedByItsCoordinatorAloneWhereverThatMoves() {
    int other = 1 - coordinator;
    var join =
        new ConsumerGroupHeartbeatRequestData()
            .setGroupId(GROUP)
            .setMemberId("a")
            .setRebalanceTimeoutMs(60_000)
            .setSubscribedTopicNames(List.of("orders"))
            .setTopicPartitions(List.of());
    var describe = new ConsumerGroupDescribeRequestData().setGroupIds(List.of(GROUP));

    assertThat(errorsOf(other, join, 1)).containsExactly(ErrorCode.NOT_COORDINATOR);
    assertThat(broker.domain().groups().find(GROUP)).isNull();
    assertThat(errorsOf(coordinator, join, 1)).isEmpty();
    assertThat(errorsOf(other, describe, 1)).containsExactly(ErrorCode.NOT_COORDINATOR);
    assertThat(errorsOf(coordinator, describe, 1)).isEmpty();

    broker.stopNode(coordinator);
    broker.startNode(coordinator);

    var leave =
        new ConsumerGroupHeartbeatRequestData()
            .setGroupId(GROUP)
            .setMemberId("a")
            .setMemberEpoch(-1);
    assertThat(errorsOf(coordinator, leave, 1)).containsExactly(ErrorCode.NOT_COORDINATOR);
    assertThat(errorsOf(coordinator, describe, 1)).containsExactly(ErrorCode.NOT_COORDINATOR);
    assertThat(errorsOf(other, leave, 1)).isEmpty();
  }

  @Test
  void shareAndStreamsGroupsAreDescribedByTheirCoordinatorAlone() {
    for (ApiMessage describe :
        List.of(
            new ShareGroupDescribeRequestData().setGroupIds(List.of(GROUP)),
            new StreamsGroupDescribeRequestData().setGroupIds(List.of(GROUP)))) {
      assertThat(errorsOf(1 - coordinator, describe, 1)).containsExactly(ErrorCode.NOT_COORDINATOR);
      assertThat(errorsOf(coordinator, describe, 1)).containsExactly(ErrorCode.GROUP_ID_NOT_FOUND);
    }
  }

  @Test
  void groupKeepsItsPartitionWhenTheOffsetsTopicGrows() {
    var home = cluster.homeOf(InternalTopic.OFFSETS, GROUP);

    cluster.addPartitions(home.topic(), cluster.place(1, 2));

    assertThat(cluster.homeOf(InternalTopic.OFFSETS, GROUP).id()).isEqualTo(home.id());
  }

  @Test
  void jumpOfAnyLengthCostsOneCheckOfOffsets() {
    cluster.createTopic("orders", List.of(List.of(0)), Map.of());
    assertThat(errorsOf(coordinator, Requests.commit(GROUP, "orders", 0, 1), 8)).isEmpty();
    // A share group never expires, so there is always a group to check.
    new ShareGroups(broker.domain().groups(), broker.domain().features()).findOrCreate("queue");

    Assertions.assertTimeoutPreemptively(
        Duration.ofSeconds(60), () -> broker.jump(Duration.ofDays(365_000_000).toMillis()));

    assertThat(broker.domain().groups().all()).extracting(GroupState::id).containsExactly("queue");
  }

  @Test
  void errorThatQuotesALongIdIsCutToFit() {
    String id = "é".repeat(Short.MAX_VALUE / 2);
    Socketless.Link link = broker.connect(cluster.homeOf(InternalTopic.OFFSETS, id).leader());
    var describe = new ConsumerGroupDescribeRequestData().setGroupIds(List.of(id));

    link.send(Frames.request(describe, 1));

    ConsumerGroupDescribeResponseData response =
        Frames.response(link.answer(), describe.apiKey(), 1);
    assertThat(response.groups().get(0).groupId()).isEqualTo(id);
    assertThat(response.groups().get(0).errorMessage()).startsWith("Group é").endsWith("é...");
  }

  private Set<ErrorCode> errorsOf(int node, ApiMessage request, int version) {
    Socketless.Link link = broker.connect(node);
    link.send(Frames.request(request, version));
    return ErrorScanner.errorsIn(Frames.response(link.answer(), request.apiKey(), version));
  }
}
